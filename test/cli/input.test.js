import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { FILTER, FILTERED, jsonLines, project } from './millrace.js';

const JSON_LINES = '{"symbol":"A","price":1}\n{"symbol":"é","price":2.5}\n';

test.each([
  ['in.csv', '\ufeffPrice;Symbol\r\n1;A\r\n2,5;é\r\n'],
  ['in.NDJSON.gz', gzipSync(JSON_LINES)],
  ['year=2026/export.txt', 'symbol\tprice\né\t2.5\n'],
])('reads %s', async (name, content) => {
  expect(await project({ ...FILTER, [name]: content }).run(`run app.siddhi --input ${name}`)).toEqual(FILTERED);
});

test.each([
  ['gzipped CSV', gzipSync(FILTER['in.csv'])],
  ['JSON lines', JSON_LINES],
  ['a JSON array', '[{"symbol":"é","price":2.5}]'],
  ['one JSON object', '{\n  "symbol": "é",\n  "price": 2.5\n}\n'],
])('tells %s on standard input by its first bytes', async (_, content) => {
  expect(await project(FILTER).run('run app.siddhi', content)).toEqual(FILTERED);
});

test('text that is not UTF-8 needs --encoding', async () => {
  const { run } = project({ ...FILTER, 'in.csv': Buffer.from('symbol,price\n\x80\xe9,2\n', 'latin1') });
  expect(await run('run app.siddhi -i in.csv')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/in\.csv.*--encoding/),
  });
  expect((await run('run app.siddhi -i in.csv --encoding windows-1252')).stdout).toBe('{"symbol":"€é","price":2}\n');
});

test('an ambiguous number stops the run, until an option settles it', async () => {
  const { run } = project({ ...FILTER, 'in.csv': 'symbol;price\nA;1.234\n' });
  const refused = await run('run app.siddhi -i in.csv');
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/in\.csv:2: price: .*"1\.234".*decimal=/) });
  expect(jsonLines((await run('run app.siddhi -i in.csv --input-option decimal=,')).stdout)[0].price).toBe(1234);
});

test('P3: longs are exact from file to file', async () => {
  const app = 'define stream S (v long); from S#window.length(2) select sum(v) as r insert into Out;';
  const { stdout } = await project({ 'app.siddhi': app }).run(
    'run app.siddhi',
    '{"v":9007199254740993}\n{"v":2}\n{"v":4}',
  );
  expect(stdout).toBe('{"r":9007199254740993}\n{"r":9007199254740995}\n{"r":6}\n');
});

test('--table fills a table before the first event, and --set a variable', async () => {
  const { run } = project({
    ...FILTER,
    'watched.json': '[{"symbol":"A"},{"symbol":"é"}]',
    'app.siddhi': `define stream Trades (symbol string, price double);
      @store(type='rdbms') define table Watched (symbol string);
      from Trades[price > \${LEAST} and (Watched.symbol == symbol) in Watched] insert into Out;`,
  });
  expect(await run('run app.siddhi -i in.csv --table watched.json --set LEAST=2')).toEqual(FILTERED);
});

test.each([
  ['-i nowhere.csv', 'cannot read nowhere.csv: no such file or directory'],
  ['-i .', 'it is a folder'],
  ['-i Trade=in.csv', 'Did you mean "Trades"?'],
  ['-i in.csv --input-format xls', 'The formats are csv, tsv'],
  ['-i in.csv --input-option quote=x', 'quote is not an option'],
  ['-i in.csv --input-option header=maybe', 'header must be true or false'],
  ['-i in.csv --encoding morse', '--encoding morse is not known'],
  ['-i cut.csv.gz', 'cannot read cut.csv.gz: unexpected end of file'],
  ['--inptu in.csv', 'Did you mean --input?'],
  ['', 'Add --input Trades=FILE'],
])('a wrong call: %s', async (flags, message) => {
  const { run } = project({ ...FILTER, 'cut.csv.gz': gzipSync(FILTER['in.csv']).subarray(0, 20) });
  expect(await run(`run app.siddhi ${flags}`)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
