import { once } from 'node:events';
import { chmodSync, closeSync, existsSync, openSync, statSync, symlinkSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { FILTER, FILTERED, jsonLines, project } from './millrace.js';

const TWO_RESULTS = {
  ...FILTER,
  'app.siddhi': `${FILTER['app.siddhi']} from Trades[price == 1] select symbol insert into Cheap;`,
};
const MANY_ROWS = `symbol,price\n${'A,2\n'.repeat(200_000)}`;

test("a file's extension chooses its format", async () => {
  const { run, read } = project(FILTER);
  expect(await run('run app.siddhi -i in.csv -o out.tsv.gz -o Out=out.json')).toEqual({
    code: 0,
    stdout: '',
    stderr: '',
  });
  expect(gunzipSync(read('out.tsv.gz', null)).toString()).toBe('symbol\tprice\né\t2.5\n');
  expect(JSON.parse(read('out.json'))).toEqual([{ symbol: 'é', price: 2.5 }]);
});

test('several streams on standard output are told apart', async () => {
  const { run } = project(TWO_RESULTS);
  expect(jsonLines((await run('run app.siddhi -i in.csv')).stdout)).toEqual([
    { '@stream': 'Cheap', symbol: 'A' },
    { '@stream': 'Out', symbol: 'é', price: 2.5 },
  ]);
  expect((await run('run app.siddhi -i in.csv -f table')).stdout).toMatch(/^Out:\nsymbol {2}price\n.*\n\nCheap:\n/s);
  expect(await run('run app.siddhi -i in.csv -f csv')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--output'),
  });
});

test('a table aligns wide characters and shows control characters', async () => {
  const { stdout } = await project(FILTER).run(
    'run app.siddhi -f table',
    'symbol,price\n東京,2\n"\x1b[2J\n",10.5\n,3\n',
  );
  expect(stdout.split('\n')).toEqual([
    'symbol       price',
    '───────────  ─────',
    '東京             2',
    '\\u001b[2J\\n   10.5',
    'null             3',
    '',
  ]);
});

test('a live input gives its results while it is open, and Ctrl-C completes its files', async () => {
  const { start, read } = project({ ...FILTER, 'out.json': 'old' });
  const { child, until, result } = start('run app.siddhi -o - -o out.json');
  child.stdin.write(FILTER['in.csv']);
  await until('stdout', FILTERED.stdout);
  child.kill('SIGINT');
  expect(await result).toEqual({ ...FILTERED, code: 130 });
  expect(JSON.parse(read('out.json'))).toHaveLength(1);
});

describe('accidents destroy nothing', () => {
  test.each([
    ['quietly', '', { code: 0, stderr: '' }],
    ['with an error if a file is cut short', '-o - -o out.csv', { code: 1, stderr: expect.stringContaining('closed') }],
  ])('a closed pipe ends the run %s', async (_, flags, expected) => {
    const { child, until, result } = project({ ...FILTER, 'in.csv': MANY_ROWS }).start(
      `run app.siddhi -i in.csv ${flags}`,
    );
    await until('stdout', '\n');
    child.stdout.destroy();
    expect(await result).toMatchObject(expected);
  });

  test('a reader that resets its socket counts as a closed pipe', async () => {
    const server = createServer((reader) => reader.once('data', () => reader.resetAndDestroy()));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const socket = connect(server.address().port, '127.0.0.1');
    await once(socket, 'connect');
    const { result } = project({ ...FILTER, 'in.csv': MANY_ROWS }).start('run app.siddhi -i in.csv', [
      'ignore',
      socket,
    ]);
    socket.destroy();
    expect(await result).toMatchObject({ code: 0, stderr: '' });
    server.close();
  });

  test('Ctrl-C in a run over files keeps the old output', async () => {
    const { start, read, list } = project({ ...FILTER, 'in.csv': MANY_ROWS, 'out.csv': 'old' });
    const { child, until, result } = start('run app.siddhi -i in.csv -o - -o out.csv');
    await until('stdout', '\n');
    child.kill('SIGINT');
    expect(await result).toMatchObject({ code: 130, stderr: '' });
    expect([read('out.csv'), list()]).toEqual(['old', ['app.siddhi', 'in.csv', 'out.csv']]);
  });

  test.runIf(existsSync('/dev/full'))('a full disk is reported, and no other output is replaced', async () => {
    const { run, read } = project({ ...FILTER, 'out.csv': 'old' });
    expect(await run('run app.siddhi -i in.csv -o out.csv -o /dev/full')).toMatchObject({
      code: 1,
      stderr: 'error: cannot write /dev/full: no space left on device\n',
    });
    expect(read('out.csv')).toBe('old');
  });

  test.each([
    ['a compile error', { 'app.siddhi': 'from' }],
    ['a missing column', { 'in.csv': 'symbol\nA\n' }],
  ])('%s keeps the old output', async (_, files) => {
    const { run, read, list } = project({ ...FILTER, ...files, 'out.csv': 'old' });
    expect((await run('run app.siddhi -i in.csv -o out.csv -o new.csv')).code).toBe(2);
    expect([read('out.csv'), list()]).toEqual(['old', ['app.siddhi', 'in.csv', 'out.csv']]);
  });

  test.each(['-o link.csv', '--errors in.csv', '-o app.siddhi'])('%s names an input', async (flags) => {
    const { run, read, path } = project(FILTER);
    symlinkSync('in.csv', path('link.csv'));
    const result = await run(`run app.siddhi -i in.csv ${flags}`);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('is also an input') });
    expect({ 'app.siddhi': read('app.siddhi'), 'in.csv': read('in.csv') }).toEqual(FILTER);
  });

  test('standard output appended to the input is refused', async () => {
    const { start, path } = project(FILTER);
    const descriptor = openSync(path('in.csv'), 'a');
    const { result } = start('run app.siddhi -i in.csv', ['ignore', descriptor]);
    closeSync(descriptor);
    expect(await result).toMatchObject({ code: 2, stderr: expect.stringContaining('is also an input') });
  });

  test('a replaced file keeps its links and permissions', async () => {
    const { run, read, path } = project({ ...FILTER, 'out.csv': 'old' });
    chmodSync(path('out.csv'), 0o600);
    symlinkSync('out.csv', path('link.csv'));
    await run('run app.siddhi -i in.csv -o link.csv');
    expect([read('out.csv'), statSync(path('out.csv')).mode & 0o777]).toEqual(['symbol,price\né,2.5\n', 0o600]);
  });
});

test('a run that has no stream to show says how to see one', async () => {
  const app = 'define stream S (n int); define table T (n int); from S insert into Mid; from Mid insert into T;';
  const { code, stdout, stderr } = await project({ 'a.siddhi': app, 'a.csv': 'n\n1\n' }).run('run a.siddhi -i a.csv');
  expect([code, stdout]).toEqual([0, '']);
  expect(stderr).toContain('--output Mid=-');
});
