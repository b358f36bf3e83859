import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect } from 'vitest';
import { findInstallation } from '../../../dist/flink/cluster/installation.js';
import { LocalCluster } from '../../../dist/flink/cluster/local.js';
import { project } from '../../cli/millrace.js';
import { comparable, comparableErrors } from '../../flink/cases.js';

process.env.FLINK_HOME = fileURLToPath(new URL('../../../.ci/tools/flink/pyflink', import.meta.url));
if (!existsSync(process.env.FLINK_HOME)) throw new Error('Flink is not installed: run .ci/install/flink.sh');

/** A standalone cluster for the tests of one file. Each task manager has one slot, so parallelism 2 needs both. */
export function useCluster(settings) {
  let cluster;
  beforeAll(async () => {
    cluster = await LocalCluster.start(findInstallation(), { taskManagers: 2, slots: 1, settings });
  });
  afterAll(() => cluster?.close());
  return () => cluster;
}

/** The files that Flink has committed to an output, in order. */
export function partsOf(folder) {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.flatMap((name) =>
    readdirSync(join(folder, name))
      .filter((file) => !file.startsWith('.'))
      .map((file) => join(folder, name, file)),
  );
}

export function committed(folder) {
  return partsOf(folder)
    .map((file) => readFileSync(file, 'utf8'))
    .join('');
}

export async function expectRowsOfLocalRun(cluster, { files, flags, key }) {
  const { run, read, path } = project(files);
  const local = await run(`run app.siddhi ${flags} -o Out=local.jsonl --errors local-errors.jsonl`);
  expect(read('local.jsonl')).not.toBe('');
  for (const tasks of [1, 2]) {
    const where = `--flink ${cluster.url} --wait -p ${tasks} --checkpoint-interval 500ms`;
    const job = await run(`submit app.siddhi ${where} ${flags} -o Out=out${tasks} --errors errors${tasks}`);
    expect(job.code, job.stderr).toBe(local.code);
    expect(comparable(committed(path(`out${tasks}`)), key)).toEqual(comparable(read('local.jsonl'), key));
    expect(comparableErrors(committed(path(`errors${tasks}`)))).toEqual(comparableErrors(read('local-errors.jsonl')));
  }
}

/** Waits until `look` gives something, and gives that. */
export async function eventually(look) {
  for (const deadline = Date.now() + 200_000; Date.now() < deadline; await sleep(200)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`It never came to pass: ${look}`);
}

/** The id of the Node process that one of these task managers runs for a node of a job. */
export function workerOf({ taskManagers }, node) {
  const parents = taskManagers.map(({ pid }) => pid).join();
  return Number.parseInt(execFileSync('pgrep', ['-P', parents, '-f', `worker.mjs ${node}$`], { encoding: 'utf8' }), 10);
}
