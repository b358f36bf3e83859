import { rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../../cli/millrace.js';
import { comparable, comparableErrors, TRADES, trades } from '../../flink/cases.js';
import { committed, eventually, partsOf, useCluster, workerOf } from './cluster.js';

const cluster = useCluster({ 'heartbeat.interval': '2s' });
const FLAGS = '-i trades.csv -t ts';

/** A job with state in two stages, error records, and a function that dawdles for as long as a file is there. */
async function dawdlingJob() {
  const folder = project({
    'app.siddhi': `${TRADES}
      from Trades[pace:check(id)]#window.time(10 sec) select symbol, id % 7 as desk, id, count() as n
      group by symbol insert into Counted;
      from Counted select desk, id, sum(n) as total group by desk having id % 10 == 0 insert into Out;`,
    'trades.csv': trades(500_000),
    'functions/pace.ts': '',
  });
  const { run, read, path } = folder;
  writeFileSync(
    path('functions/pace.ts'),
    `import { existsSync } from 'node:fs';
    export function check(id: number): boolean {
      if (id % 100 === 0 && existsSync(${JSON.stringify(path('slow'))}))
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
      if (id % 9973 === 0) throw new Error('unlucky');
      return true;
    }`,
  );
  await run(`run app.siddhi ${FLAGS} -o local.jsonl --errors errors.jsonl`);
  writeFileSync(path('slow'), '');
  const at = `--flink ${cluster().url}`;
  const submit = async (more) => {
    const { code, stdout, stderr } = await run(
      `submit app.siddhi ${at} ${FLAGS} -o out --errors errors --checkpoint-interval 500ms ${more}`,
    );
    expect(code, stderr).toBe(0);
    return stdout.trim();
  };
  return {
    ...folder,
    at,
    submit,
    async untilMidway() {
      await eventually(() => partsOf(path('out')).length > 0);
      expect(committed(path('out')).length).toBeLessThan(read('local.jsonl').length / 2);
    },
    async expectUnbrokenResult(id) {
      rmSync(path('slow'));
      await eventually(async () => (await cluster().job(id)).state === 'FINISHED');
      expect(comparable(committed(path('out')))).toEqual(comparable(read('local.jsonl')));
      expect(comparableErrors(committed(path('errors')))).toEqual(comparableErrors(read('errors.jsonl')));
      const status = JSON.parse((await run(`flink status ${id} ${at} --json`)).stdout);
      expect(status.errorRecords).toBe(comparable(read('errors.jsonl')).length);
      return status;
    },
  };
}

test('a job stopped with a savepoint at parallelism 1 and resumed at 2 keeps its state', async () => {
  const job = await dawdlingJob();
  await job.submit('-p 1');
  await job.untilMidway();
  const { stdout, stderr } = await job.run(`flink stop app ${job.at} --savepoints saved`);
  expect(stdout, stderr).toMatch(/saved\/savepoint-/);
  expect(job.read('local.jsonl').length).toBeGreaterThan(committed(job.path('out')).length);

  writeFileSync(job.path('other.csv'), trades(10));
  const other = await job.run(
    `submit app.siddhi ${job.at} -i other.csv -t ts -o other --errors other-errors --wait --resume ${stdout.trim()}`,
  );
  expect(other).toMatchObject({ code: 1, stderr: expect.stringContaining('while other input was being read') });

  const fewer = await job.run(`submit app.siddhi ${job.at} ${FLAGS} -o out --resume ${stdout.trim()}`);
  expect(fewer.stderr).toContain('a part that this job lacks');

  const { tasks } = await job.expectUnbrokenResult(await job.submit(`-p 2 --resume ${stdout.trim()}`));
  expect(tasks.find(({ name }) => name === 'stage 2').parallelism).toBe(2);
});

test('killing a Node worker leaves the output of an unbroken run', async () => {
  const job = await dawdlingJob();
  const id = await job.submit('-p 2');
  await job.untilMidway();
  process.kill(workerOf(cluster(), 'stage 2'), 'SIGKILL');
  const { failures } = await job.expectUnbrokenResult(id);
  expect(failures.map(({ reason }) => reason)).toEqual([expect.stringContaining('stage 2 was killed')]);
});

test('a job can be looked at and cancelled', async () => {
  const { submit, untilMidway, run, at } = await dawdlingJob();
  const id = await submit('--name doomed');
  await untilMidway();
  expect((await run(`flink status ${at}`)).stdout).toMatch(new RegExp(`^${id}  RUNNING .* doomed\n`));
  expect((await run(`flink status doomed ${at}`)).stdout).toMatch(
    /stage 1: 1 task, RUNNING.*checkpoints?, the last at/s,
  );
  expect(await run(`flink cancel doomed ${at}`)).toMatchObject({ code: 0, stderr: 'Cancelled doomed\n' });
  expect((await run(`flink stop ${id} ${at}`)).stderr).toContain('has ended already: it is CANCELED');
  expect((await run(`flink cancel domed ${at}`)).stderr).toContain('Did you mean "doomed"?');
});

test('killing a task manager leaves the output of an unbroken run', async () => {
  const job = await dawdlingJob();
  const id = await job.submit('-p 2');
  await job.untilMidway();
  cluster().taskManagers[0].kill('SIGKILL');
  cluster().addTaskManager();
  const { failures } = await job.expectUnbrokenResult(id);
  expect(failures.length).toBeGreaterThan(0);
});
