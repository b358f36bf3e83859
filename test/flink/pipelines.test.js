import { expect, test } from 'vitest';
import { explainOnFlink } from '../../dist/cli/flink/explain.js';
import { pipelineJob } from '../../dist/cli/flink/pipeline-job.js';
import { jsonLines } from '../cli/millrace.js';
import { dice } from '../support/dice.js';
import { enterProject, jobOf, salesProject } from './batch-cases.js';
import { simulateBatch } from './batch-simulation.js';

const ROUTED = `stages:
  - read: sales.jsonl
  - set: { /from: "\${record:id()} \${record:attribute('filename')}" }
  - name: odd
    set: { /more: 1 }
    preconditions: ["\${record:value('/id') % 50 != 49}"]
  - remove: [/line]
  - write: routed.csv
  - from: odd.errors
    write: odd.jsonl`;

const errorsIn = (text) =>
  jsonLines(text)
    .map(({ time: _time, source: _source, ...record }) => record)
    .sort((a, b) => a.line - b.line);

/** Each file of a CSV output has the header. */
const whole = (files, isCsv) =>
  files.map((file, at) => (isCsv && at > 0 ? `${file}`.replace(/.*\n/, '') : file)).join('');

test.each([
  ['clean.yaml', 3, ['clean.jsonl'], 'no key needed'],
  ['routed.yaml', 3, ['routed.csv', 'odd.jsonl'], 'no key needed'],
  ['totals.yaml', 1, ['totals.csv'], 'one task: stage deduplicate remembers earlier records'],
])(
  '%s gives the files and the error records of a local run, however it is restored',
  async (file, shards, outputs, key) => {
    const { run, read } = await enterProject({ ...salesProject(400), 'routed.yaml': ROUTED });
    const job = await jobOf(await pipelineJob(file, { flags: {}, shards: 3 }), { block: 17 });
    const writers = job.nodes.slice(2).map(({ name }) => name);
    expect(job.nodes[1].shards).toBe(shards);
    expect(await explainOnFlink(file, {})).toContain(key);
    await run(`run ${file} --errors errors.jsonl`);
    for (const seed of [1, 2]) {
      const { files, errors, crashes } = await simulateBatch(job, dice(seed));
      expect(crashes).toBeGreaterThan(0);
      for (const [at, output] of outputs.entries()) {
        expect(read(output)).not.toBe('');
        expect(whole(files(writers[at]), output.endsWith('.csv'))).toBe(read(output));
      }
      expect(errorsIn(errors)).toEqual(errorsIn(read('errors.jsonl')));
    }
  },
);

test('"onError: stop" ends the job', async () => {
  const stages =
    '  - read: sales\n  - set: { /n: "${sales:picky(record:value(\'/id\'))}" }\n    onError: stop\n  - write: out';
  await enterProject({ ...salesProject(400), 'p.yaml': `stages:\n${stages}` });
  const job = await jobOf(await pipelineJob('p.yaml', { flags: {}, shards: 3 }));
  await expect(simulateBatch(job, dice(1))).rejects.toThrow('unlucky');
});

test.each([
  ['- read: sales\n- sink: { type: log }', 'no counterpart of the log sink'],
  ['- source: { type: inMemory, options: { topic: t } }\n- write: out', 'no counterpart of the inMemory source'],
  ["- read: sales\n- write: out/${record:value('/shop')}.csv", 'no counterpart of a path that varies'],
  ['- write: out', 'cannot read standard input'],
  ['- read: sales', 'cannot write to standard output'],
  ['- read: nothing.csv\n- write: out', 'cannot read nothing.csv'],
])('%j is refused before submission', async (stages, message) => {
  await enterProject({ ...salesProject(4), 'p.yaml': `stages:\n${stages}` });
  await expect(pipelineJob('p.yaml', { flags: {}, shards: 3 })).rejects.toThrow(message);
});
