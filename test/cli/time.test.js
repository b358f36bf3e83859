import { expect, test } from 'vitest';
import { jsonLines, project } from './millrace.js';

const BATCHES = {
  'app.siddhi': 'define stream S (v int);\nfrom S#window.timeBatch(10 sec) select sum(v) as v insert into Out;',
};
const COPY = { 'app.siddhi': 'define stream S (v int, ts long); from S select v insert into Out;' };
const values = ({ stdout }) => jsonLines(stdout).map(({ v }) => v);

test('a time-based query is never run on a guessed clock', async () => {
  const { run } = project(BATCHES);
  expect(await run('run app.siddhi', 'v\n1\n')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/app\.siddhi:2:\d+: .*timeBatch.*--time COLUMN/),
  });
  expect(values(await run('run app.siddhi --time now', 'v\n1\n2\n'))).toEqual([3]);
});

test('the clock starts at the first row, and the last batch is flushed', async () => {
  const rows = 'When,v\n1969-07-20 20:17:05,1\n1969-07-20 20:17:14,2\n1969-07-20 20:17:15,4\n';
  expect(values(await project(BATCHES).run('run app.siddhi --time when', rows))).toEqual([3, 4]);
});

test('a row that is out of order or has no time is an error record', async () => {
  const result = await project(COPY).run('run app.siddhi --time ts', 'v,ts\n1,5000\n2,2000\n3,\n4,5000\n');
  expect([result.code, values(result)]).toEqual([1, [1, 4]]);
  expect(result.stderr).toMatch(
    /input:3: .*--lateness 3s\n {2}input: \{"v":2,"ts":2000\}.*input:4: ts: the row has no time.*2 error records/s,
  );
});

test('--lateness sorts the rows that are within it', async () => {
  const rows = 'v,ts\n3,5000\n1,2000\n2,2000\n5,9000\n0,3000\n4,6000\n';
  const result = await project(COPY).run('run app.siddhi --time ts --lateness 3s', rows);
  expect(values(result)).toEqual([1, 2, 3, 4, 5]);
  expect(result.stderr).toMatch(/input:6: .*1 error record\n$/s);
});

test('inputs merge by time, and in the order of the flags among equals', async () => {
  const sequence = (first) => Array.from({ length: 20_000 }, (_, index) => first + index * 2);
  const { run } = project({
    'app.siddhi': 'define stream A (v int); define stream B (v int); from A insert into Out; from B insert into Out;',
    'a.csv': `ts,v\n${sequence(0)
      .map((v) => `${v >> 1},${v}\n`)
      .join('')}`,
    'b.jsonl': sequence(1)
      .map((v) => `{"at":${v >> 1},"v":${v}}\n`)
      .join(''),
  });
  const result = await run('run app.siddhi -i A=a.csv -i B=b.jsonl --time ts --time B=at');
  expect(values(result)).toEqual([...Array(40_000).keys()]);
});
