import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { FILTER, FILTERED, project } from '../../cli/millrace.js';
import { cases } from '../../flink/cases.js';
import { committed, expectRowsOfLocalRun, partsOf, useCluster } from './cluster.js';

const cluster = useCluster();
const { 'the flights example': _, ...others } = cases(100_000);

test.each(Object.entries(others))('%s gives the rows of a local run', (_name, app) =>
  expectRowsOfLocalRun(cluster(), app),
);

test('each part of an output is a whole file, and tasks can write side by side', async () => {
  const { files, flags } = others['a partitioned pattern'];
  const { run, path } = project({ ...files, 'trades.csv.gz': gzipSync(files['trades.csv']) });
  const rowsOf = (text) => text.trimEnd().split('\n').slice(1);
  const local = rowsOf((await run(`run app.siddhi ${flags} -f csv`)).stdout);
  const where = `--flink ${cluster().url} --wait -p 2 --parallel-output --checkpoint-interval 200ms`;
  expect(await run(`submit app.siddhi ${where} -i trades.csv.gz -t ts -o out.csv.gz`)).toMatchObject({ code: 0 });
  const parts = partsOf(path('out.csv.gz')).map((file) => String(gunzipSync(readFileSync(file))));
  expect(parts.length).toBeGreaterThan(1);
  for (const part of parts) expect(part).toMatch(/^symbol,low,high\n/);
  const bySymbol = (rows) => rows.toSorted((a, b) => a.split(',')[0].localeCompare(b.split(',')[0]));
  expect(bySymbol(parts.flatMap(rowsOf))).toEqual(bySymbol(local));
});

test("an app's own file source and sink go through their mappings", async () => {
  const { run, read, path } = project({
    'in.csv': 'symbol,price\r\nA,1\r\nB,oops\r\n\r\nA,2.5\r\n',
    'app.siddhi': `
      @source(type='file', file.uri='in.csv', tailing='false', header.present='true', @map(type='csv'))
      define stream In (symbol string, price double);
      @sink(type='file', file.uri='\${OUT}', @map(type='text', @payload('{{symbol}} has {{total}}')))
      define stream Out (symbol string, total double);
      from In select symbol, sum(price) as total group by symbol insert into Out;`,
  });
  await run('run app.siddhi --set OUT=local.txt');
  const job = await run(`submit app.siddhi --set OUT=out.txt --flink ${cluster().url} --wait`);
  expect(job).toMatchObject({ code: 1, stderr: "1 error record, in a task manager's log\n" });
  expect(read('local.txt')).toMatch(/A has 3.5/);
  expect(committed(path('out.txt'))).toBe(read('local.txt'));
});

test('Parquet is read and written, and a file that a task manager lacks ends the job', async () => {
  const { run, path } = project({ ...FILTER, 'copy.siddhi': FILTER['app.siddhi'].replace('[price > 1]', '') });
  await run('run copy.siddhi -i in.csv -o in.parquet');
  const submit = `submit app.siddhi --flink ${cluster().url} --wait`;
  expect(await run(`${submit} -i in.parquet -o out.parquet`)).toMatchObject({ code: 0 });
  expect(await run(`run copy.siddhi -i ${partsOf(path('out.parquet'))[0]}`)).toEqual(FILTERED);
  const missing = await run(`${submit} -i file:${path('gone.csv')} -o out`);
  expect(missing).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^error: the job failed: A task manager cannot read .*gone.csv/),
  });
});

test('--local prints what millrace run prints, and leaves no cluster behind', async () => {
  const { run } = project({ ...FILTER, 'in.csv': `${FILTER['in.csv']}B,oops\n` });
  const [local, job] = [
    await run('run app.siddhi -i in.csv -f csv'),
    await run('submit app.siddhi --local -i in.csv -f csv'),
  ];
  const [, url, rest] = /^Flink is running at (\S+)\n(.*)$/s.exec(job.stderr);
  expect({ ...job, stderr: rest }).toEqual(local);
  expect((await run(`flink status --flink ${url}`)).stderr).toContain('cannot reach Flink');
});
