import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { workspace } from '../server/support.js';
import { DEFINITION, studioOn, TRADE, TRADES } from './support.js';

const SPIN =
  'export function ever(n: number): number { while (n > 0); return n; }\nexport function quit(): number { process.exit(3); }';
const DOT = `import { aggregate } from 'millrace/sdk';
export const dot = aggregate({
  name: 'pair:dot',
  params: { a: 'double', b: 'int' },
  returns: 'double',
  init: () => ({ sum: 0 }),
  add: (state, a, b) => { state.sum += a * b; },
  result: (state) => state.sum,
});`;
const studio = studioOn({
  'functions/pair.ts': DOT,
  'functions/trade.ts': TRADE,
  'functions/spin.ts': SPIN,
  'trades.csv': TRADES,
});
const { project, ok, refusal } = studio;

const FILE = { kind: 'file', path: 'trades.csv' };
const typed = (...events) => ({ kind: 'events', text: events.map((event) => JSON.stringify(event)).join('\n') });
const valuesOf = ({ results }, index = 0) => results[index].records.map(({ value }) => value);
const nodeOf = ({ nodes }, id) => nodes.find((node) => node.id === id);

test('the first deploy of what the server packed by itself makes no new version', async () => {
  await ok('POST deploy', {});
  expect(await studio.server.ok('GET /api/bundles')).toMatchObject([{ name: 'shop', version: 1, source: 'upload' }]);
});

describe('a preview', () => {
  test("of an app shows each query's changes and error records", async () => {
    const text = `${DEFINITION}from Trades[volume > 2] select symbol, trade:fee(price, volume) as price insert into Fees;`;
    const preview = await ok('POST preview', { path: 'a.siddhi', text, steps: [FILE] });
    expect(valuesOf(preview)).toEqual([{ symbol: 'A', price: 10 }]);
    const { passages, ...counts } = nodeOf(preview, 'query:1');
    expect(counts).toMatchObject({ received: 3, emitted: 1, errors: 1 });
    expect(passages.map(({ after, error }) => error ?? after[0]?.changes)).toEqual([
      [{ path: 'volume', change: 'removed', before: '1000' }],
      expect.stringContaining('never negative'),
      undefined,
    ]);
    expect(preview.errors).toMatchObject([
      { where: 'trades.csv:3', function: 'trade:fee', node: 'query:1' },
      { where: 'trades.csv:4', node: 'stream:Trades' },
    ]);
  });

  test('follows a time column, and steps of the clock', async () => {
    const text = `${DEFINITION}from Trades#window.timeBatch(1 min) select count() as n insert into Counts;`;
    const steps = [{ ...FILE, time: 'time' }];
    expect(valuesOf(await ok('POST preview', { path: 'a.siddhi', text, steps }))).toEqual([{ n: 2 }]);
    const later = await ok('POST preview', {
      path: 'a.siddhi',
      text,
      steps: [...steps, { kind: 'advance', milliseconds: 60_000 }],
    });
    expect(valuesOf(later)).toEqual([{ n: 2 }, { n: 1 }]);
    expect(later.time).toBe(Date.parse('2026-01-01T00:02:10Z'));
  });

  test('sees inner streams and tables, keeps longs exact, and opens no sink', async () => {
    const text = `define stream S (k string, n long); define table T (k string, n long);
      @sink(type='none-such') define stream Out (k string, n long);
      partition with (k of S) begin from S select k, sum(n) as n insert into #In; from #In insert into Out; end;
      from Out insert into T;`;
    const preview = await ok('POST preview', {
      path: 'a.siddhi',
      text,
      steps: [{ kind: 'events', text: 'k,n\na,9007199254740992\na,1' }],
    });
    expect(preview.results.map(({ id }) => id)).toEqual(['stream:Out', 'table:T']);
    expect(valuesOf(preview, 1).map(({ n }) => n)).toEqual(['9007199254740992', '9007199254740993']);
    expect(nodeOf(preview, 'query:2')).toMatchObject({ received: 2, emitted: 2 });
  });

  test('of a pipeline reads its own origin, and writes nothing', async () => {
    const text = `stages:
      - read: trades.csv
      - convert: { /volume: integer }
      - route: { big: "\${record:value('/volume') > 100}" }
      - { from: route.big, write: big.csv }
      - { from: route.default, trash: true }`;
    const preview = await ok('POST preview', { path: 'a.yaml', text, steps: [] });
    expect(nodeOf(preview, 'convert').passages[0].after[0].changes).toEqual([
      { path: '/volume', change: 'changed', before: '"1000"', after: '1000 INTEGER' },
    ]);
    expect(nodeOf(preview, 'route').passages.map(({ after }) => after[0].lane)).toEqual(['big', 'default', 'default']);
    expect(preview.errors).toMatchObject([{ node: 'convert', where: 'trades.csv:4', input: { volume: 'x' } }]);
    expect(valuesOf(preview)).toMatchObject([{ symbol: 'A', volume: 1000 }]);
    expect(existsSync(project.path('big.csv'))).toBe(false);
  });

  test('reads further into a file whose first rows give no result', async () => {
    project.write('long.csv', `n\n${'0\n'.repeat(2000)}1\n`);
    const text = 'define stream S (n int); from S[n > 0] insert into O;';
    const request = { path: 'a.siddhi', text, steps: [{ kind: 'file', path: 'long.csv' }] };
    expect(valuesOf(await ok('POST preview', request))).toEqual([{ n: 1 }]);
  });

  test('is bounded in size, and reads only the project', async () => {
    const text = "define trigger T at every 1 millisecond; from T select str:repeat('x', 5000) as x insert into O;";
    const preview = await ok('POST preview', {
      path: 'a.siddhi',
      text,
      steps: [{ kind: 'advance', milliseconds: 3000 }],
    });
    expect(preview.results[0].count).toBe(3000);
    expect(JSON.stringify(preview).length).toBeLessThan(3_000_000);
    const steps = [{ kind: 'file', path: '.millrace/tokens/deploy' }];
    expect(await refusal('POST preview', { path: 'a.yaml', text: 'stages: [keep: /a]', steps })).toMatchObject({
      code: 'not-found',
    });
  });
});

describe('the aggregation dialog', () => {
  const choice = {
    aggregate: 'trade:scaled',
    inputs: ['price'],
    output: 'cents',
    parameter: '100',
    window: 'length(2)',
    groupBy: ['symbol'],
  };
  const steps = [typed(...[1, 2, 4].map((price) => ({ symbol: 'A', price })))];

  test.each([
    ['a.siddhi', DEFINITION.replace(';', ' -- no semicolon'), 'Trades', [100, 300, 600]],
    ['a.ssql', 'CREATE INPUT STREAM Trades (symbol string, price double);', 'Trades', [300, 600]],
    ['a.yaml', 'stages:\n  - read: trades.csv\n', 'read', [100, 300, 600]],
  ])('adds to %s what then runs', async (path, before, from, sums) => {
    const { text, node } = await ok('POST aggregation', { path, text: before, from, ...choice });
    const preview = await ok('POST preview', { path, text, steps });
    expect(preview.problems).toEqual([]);
    expect(valuesOf(preview)).toEqual(sums.map((cents) => ({ symbol: 'A', cents })));
    expect(nodeOf(preview, node).received).toBe(3);
  });

  test.each([
    ['a.siddhi', DEFINITION, 'Trades'],
    ['a.yaml', 'stages:\n  - read: trades.csv\n', 'read'],
  ])('gives an aggregate in %s all of its arguments', async (path, before, from) => {
    const request = { path, text: before, from, aggregate: 'pair:dot', output: 'n', inputs: ['price', 'volume'] };
    const { text } = await ok('POST aggregation', request);
    const preview = await ok('POST preview', { path, text, steps: [typed({ price: 2, volume: 3 })] });
    expect(valuesOf(preview)).toEqual([{ n: 6 }]);
  });

  test('keeps one alias for a parameter, and writes none for a choice that does not fit', async () => {
    const wrong = { path: 'a.siddhi', text: DEFINITION, from: 'Trades', ...choice, inputs: ['symbol'], parameter: '7' };
    expect(await refusal('POST aggregation', wrong)).toMatchObject({ code: 'compile' });
    expect(readFileSync(project.path('millrace.yaml'), 'utf8')).toBe(
      'aliases:\n  trade:scaled_100:\n    for: trade:scaled\n    parameter: 100\n',
    );
  });
});

describe('functions', () => {
  const tried = (name, ...rows) => ok('POST try', { name, rows });

  test("the catalog has the project's own first, and the languages of each", async () => {
    const { functions } = await ok('GET functions');
    expect(functions.findLastIndex(({ isOwn }) => isOwn)).toBe(5);
    expect(functions.find(({ name }) => name === 'trade:fee')).toMatchObject({
      file: 'functions/trade.ts',
      languages: ['siddhiql', 'sql', 'el'],
      parameters: [{ name: 'price', type: 'double' }, { name: 'volume' }],
    });
  });

  test('one can be tried on typed arguments', async () => {
    expect((await tried('trade:fee', ['100', '50'])).result).toBe('5');
    expect((await tried('trade:fee', ['-1', '1'])).error).toMatch(/never negative \(.*functions\/trade\.ts:5/);
    expect((await tried('trade:fee', ['abc', '1'])).error).toMatch(/^price: /);
    expect((await tried('trade:scaled_100', ['1'], ['null'], ['2.5'])).result).toBe('350');
    expect((await tried('str:upper', ['a b'])).result).toBe('"A B"');
    expect((await tried('str:tokenize', ['a,b', ','])).result).toBe('[{"token":"a"},{"token":"b"}]');
  });

  test('one that loops or exits gets a message, while the editor goes on', async () => {
    const text = 'define stream S (n double); from S select spin:ever(n) as n insert into O;';
    const stuck = ok('POST preview', { path: 'a.siddhi', text, steps: [typed({ n: 0 }, { n: 1 })] });
    expect(await ok('POST diagnostics', { path: 'a.siddhi', text })).toEqual([]);
    const preview = await stuck;
    expect(valuesOf(preview)).toEqual([{ n: 0 }]);
    expect(preview.errors).toMatchObject([
      { message: expect.stringMatching(/in spin:ever\. Is there an endless loop/), input: { n: 1 } },
    ]);
    expect((await refusal('POST try', { name: 'spin:quit', rows: [[]] })).message).toMatch(/exit code 3/);
    expect((await tried('spin:ever', ['0'])).result).toBe('0');
  });

  test('a new one is tested at once, and a broken law comes with its counter-example', async () => {
    const { file } = await ok('POST new', { kind: 'aggregate', name: 'my:total', signature: 'double->double' });
    const saved = await ok(`GET file?path=${file}`);
    const text = saved.text.replace(/remove\b[\s\S]*?\n {2}(?=merge|result)/, 'remove() {},\n  ');
    await ok('PUT file', { ...saved, text });
    const [report] = await ok('POST test', { words: ['my:total'] });
    expect(report.status).toBe('failed');
    expect(report.checks.find(({ status }) => status === 'failed').details.join()).toMatch(/remove/);
  });

  test('one call deploys them with an app, and the console has them without that', async () => {
    const sql = "SELECT trade:fee(price, 1000) AS fee FROM 'trades.csv' LIMIT 1";
    expect(await studio.server.ok('POST /api/sql?project=true', sql)).toEqual([{ fee: 10 }]);
    project.write(
      'fees.siddhi',
      `${DEFINITION}define table Fees (fee double); from Trades select trade:fee(price, volume) as fee insert into Fees;`,
    );
    expect(await ok('POST deploy', { path: 'fees.siddhi' })).toEqual({ app: 'fees', bundle: 'shop' });
    await studio.server.ok('POST /api/apps/fees/streams/Trades', [{ price: 100, volume: 50 }]);
    expect(await studio.server.ok('POST /api/apps/fees/query', 'from Fees')).toEqual([{ fee: 5 }]);
  });
});

test('while a function file is broken the editor says so, and a mended one or a new plugin counts at once', async () => {
  const app = { path: 'a.siddhi', text: 'define stream S (n double); from S select geo2:half(n) as n insert into O;' };
  const broken = { path: 'functions/broken.ts', text: "export const a = 1;\nimport 'no-such-package';" };
  const other = workspace({ 'functions/geo2.ts': 'export function half(n: number): number { return n / 2; }' });
  await other.run(['pack', '--out', project.path('geo2.millrace')]).finally(other.close);
  project.write(broken.path, broken.text);
  expect(await ok('POST diagnostics', app)).toMatchObject([
    { message: expect.stringContaining('functions/broken.ts:2') },
  ]);
  expect(await ok('POST diagnostics', broken)).toMatchObject([{ span: { start: broken.text.indexOf("'no-") } }]);
  project.write(broken.path, '');
  project.write('plugins/geo2.millrace', readFileSync(project.path('geo2.millrace')));
  expect(await ok('POST diagnostics', app)).toEqual([]);
});

test('examples give results where they are copied to, with what they borrow from others', async () => {
  const names = ['orders', 'flights-by-state'];
  for (const name of names) {
    const { open, steps } = await ok('POST examples', { name });
    const preview = await ok('POST preview', { ...(await ok(`GET file?path=${open}`)), steps });
    expect(preview.results[0]?.count, `${open}: ${JSON.stringify(preview.problems)}`).toBeGreaterThan(0);
  }
});
