import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonLines, project } from '../../cli/millrace.js';
import { salesProject } from '../../flink/batch-cases.js';
import { committed, eventually, useCluster, workerOf } from './cluster.js';

// Workers get it from their task managers. It lets one of them run out of memory soon.
process.env.NODE_OPTIONS = '--max-old-space-size=200';
const cluster = useCluster({ 'heartbeat.interval': '2s' });
const TABLES = '--table sales --table shops.csv';
const QUERY = `SELECT town, shop, trail(id) AS trail, sum(amount) AS amount
  FROM sales LEFT JOIN shops USING (shop) GROUP BY town, shop`;

const linesOfErrors = (text) =>
  jsonLines(text)
    .map(({ line }) => line)
    .sort((a, b) => a - b);

test.each([
  ["a query with a user's aggregate", 'sql', `query.sql ${TABLES}`],
  ['word count', 'job', 'wordCount --input sales/'],
  ['a pipeline', 'run', 'clean.yaml'],
])('%s gives the rows of a local run on two task managers', async (_name, command, given) => {
  const { run, read, path } = project({ ...salesProject(20_000), 'query.sql': QUERY });
  const errors = (name) => (command === 'run' ? `--errors ${name}` : '');
  const local = await run(`${command} ${given} -o local.jsonl ${errors('errors.jsonl')}`);
  expect(read('local.jsonl')).not.toBe('');
  for (const tasks of [1, 2]) {
    const where = `--flink ${cluster().url} --wait -p ${tasks} --checkpoint-interval 500ms`;
    const job = await run(`submit ${given} ${where} -o out${tasks} ${errors(`errors${tasks}`)}`);
    expect(job.code, job.stderr).toBe(local.code);
    expect(committed(path(`out${tasks}`))).toBe(read('local.jsonl'));
    if (command === 'run')
      expect(linesOfErrors(committed(path(`errors${tasks}`)))).toEqual(linesOfErrors(read('errors.jsonl')));
  }
});

test('a worker that runs out of memory ends the job at once, and says what to do', async () => {
  const hoard = `const hoard: number[][] = [];
    export function all(id: number): number {
      for (;;) hoard.push(new Array(10_000).fill(id));
    }`;
  const { run } = project({
    ...salesProject(4),
    'functions/hoard.ts': hoard,
    'q.sql': 'SELECT hoard:all(id) FROM sales',
  });
  const { code, stdout, stderr } = await run(`submit q.sql ${TABLES} --flink ${cluster().url} --wait -o out`);
  expect(stderr).toMatch(/the job failed: The Node worker of stage 1 ran out of memory.*NODE_OPTIONS/);
  expect(code).toBe(1);
  expect(await cluster().failures(stdout.trim())).toHaveLength(1);
});

/** Runs a job whose function dawdles over the later rows, and breaks it there, once a checkpoint holds the earlier. */
async function expectUnbrokenResult(files, command, given, damage) {
  const { run, read, path } = project({ ...salesProject(120_000), ...files });
  const [slow, reached] = [path('slow'), path('reached')];
  writeFileSync(
    path('functions/pace.ts'),
    `import { existsSync, writeFileSync } from 'node:fs';
    export function check(id: number): boolean {
      if (id < 30_000 || !existsSync(${JSON.stringify(slow)})) return true;
      writeFileSync(${JSON.stringify(reached)}, '');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      return true;
    }`,
  );
  await run(`${command} ${given} -o local.jsonl`);
  writeFileSync(slow, '');
  const at = `--flink ${cluster().url}`;
  const { stdout, stderr } = await run(`submit ${given} ${at} -p 2 --checkpoint-interval 300ms -o out`);
  const id = stdout.trim();
  expect(id, stderr).not.toBe('');
  await eventually(() => existsSync(reached));
  const completed = async () => (await cluster().checkpoints(id)).counts.completed;
  const before = await completed();
  await eventually(async () => (await completed()) > before + 1);
  expect((await cluster().job(id)).state).toBe('RUNNING');
  damage();
  rmSync(slow);
  await eventually(async () => (await cluster().job(id)).state === 'FINISHED');
  expect(await cluster().failures(id)).not.toEqual([]);
  expect(committed(path('out'))).toBe(read('local.jsonl'));
}

test("killing a Node worker leaves a stateful pipeline's output that of an unbroken run", () => {
  const pipeline = `stages:
  - read: sales
  - set: { /checked: "\${pace:check(record:value('/id'))}" }
  - deduplicate: { fields: [/shop, /amount] }
  - aggregate: { function: unmerged, input: /id, output: /hash, groupBy: [/shop], window: lengthBatch(700) }
  - write: totals.jsonl`;
  return expectUnbrokenResult({ 'paced.yaml': pipeline }, 'run', 'paced.yaml', () =>
    process.kill(workerOf(cluster(), 'stages'), 'SIGKILL'),
  );
});

test("killing a task manager leaves a query's output that of an unbroken run", () => {
  const query = 'SELECT shop, trail(id) AS t, unmerged(id) AS u FROM sales WHERE pace:check(id) GROUP BY shop';
  return expectUnbrokenResult({ 'paced.sql': query }, 'sql', `paced.sql ${TABLES}`, () => {
    cluster().taskManagers[0].kill('SIGKILL');
    cluster().addTaskManager();
  });
});
