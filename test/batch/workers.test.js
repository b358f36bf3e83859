import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { database, loadProject } from 'millrace';
import { scalar } from 'millrace/sdk';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { rowsOf, valuesOf } from './support.js';

const FUNCTIONS = `
import { isMainThread } from 'node:worker_threads';
import { aggregate, mapReduce, scalar } from 'millrace/sdk';

export const onMain = scalar({ name: 'onMain', params: { v: 'long' }, returns: 'bool', call: () => isMainThread });
export const picky = scalar({ name: 'picky', params: { v: 'long' }, returns: 'long', call(v) { if (v === 3) throw new Error('not three'); return v; } });

const joining = { params: { v: 'long' }, returns: 'string', init: () => [], add: (all, v) => { all.push(v); }, result: (all) => all.join('|') };
export const joined = aggregate({ ...joining, name: 'joined', merge: (all, later) => { all.push(...later); } });
export const unmerged = aggregate({ ...joining, name: 'unmerged' });

class Mean { sum = 0; count = 0; }
const averaging = {
  params: { v: 'long' }, returns: 'double', result: ({ sum, count }) => sum / count,
  add(state, v) { state.sum += v; state.count++; },
  merge(state, later) { state.sum += later.sum; state.count += later.count; },
};
export const mean = aggregate({ ...averaging, name: 'mean', init: () => ({ sum: 0, count: 0 }) });
export const unsavable = aggregate({ ...averaging, name: 'unsavable', init: () => new Mean() });

export const threads = mapReduce({
  name: 'threads', input: { v: 'long' }, key: { main: 'bool' }, value: { n: 'long' }, output: { main: 'bool', n: 'long' },
  mapper: (ctx, { v }) => ctx.write({ main: isMainThread }, { n: v }),
  combiner: (_key, values) => ({ n: values.reduce((sum, { n }) => sum + n, 0) }),
  reducer: (ctx, { main }, [{ n }]) => ctx.emit({ main, n }),
});
`;

/** Each part is a file, and a worker always reads the second and third. Rows of zeros make the table large enough for workers. */
const PARTS = [[1], [2, 3], [], [10]];
const PADDING = 150_000;

let folder;
let db;
const logged = [];

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'millrace-workers-'));
  writeFileSync(join(folder, 'functions.js'), FUNCTIONS);
  PARTS.forEach((values, part) => {
    const lines = [
      'id,v',
      ...values.map((v) => `${-v},${v}`),
      ...rowsOf(PADDING, (id) => `${(id % 25_000) + 10_000},0`),
    ];
    writeFileSync(join(folder, `part${part}.csv`), lines.join('\n'));
  });
  const { catalog } = await loadProject(folder, { functions: [join(folder, 'functions.js')] });
  const log = (message) => logged.push(message);
  const local = scalar({ name: 'local', params: { v: 'long' }, returns: 'long', call: (v) => v });
  db = await database({
    catalog,
    functions: [local],
    workers: 2,
    logger: { debug: log, info: log, warn: log, error: log },
  });
  await db.register('t', join(folder, '*.csv'));
  await db.register('names', [
    { v: 3, name: 'three' },
    { v: 1, name: 'one' },
  ]);
});

afterAll(async () => {
  await db.close();
  rmSync(folder, { recursive: true });
});

test.each([
  ['select mean(v), joined(v), count(distinct onMain(v)), max(v) from t where v > 0', [[4, '1|2|3|10', 2, 10]]],
  ['select unmerged(v), bool_and(m) from (select v, onMain(v) m from t where v > 0) s', [['1|2|3|10', false]]],
  [
    'select name, onMain(t.v) from t join names on t.v = names.v',
    [
      ['one', true],
      ['three', false],
    ],
  ],
  [
    'select count(*), sum(n), sum(s) from (select count(*) n, sum(v) s from t group by id) g',
    [[25_004, 4 * PADDING + 4, 16]],
  ],
  ['select sum(local(v)) from t where v > 0', [[16]]],
])('workers give the rows of one thread, in order (P9): %s', async (sql, expected) => {
  expect(await valuesOf(db, sql)).toEqual(expected);
  expect(logged.splice(0)).toEqual([]);
});

test('a state that cannot be sent is kept on the main thread', async () => {
  expect(await valuesOf(db, 'select unsavable(v) from t where v > 0')).toEqual([[4]]);
  expect(logged.splice(0)[0]).toContain('an instance of Mean');
});

test('an error in a worker is reported as on one thread', async () => {
  await expect(db.query('select sum(picky(v)) from t')).rejects.toThrow(
    /picky: not three\n {2}in the row at .*part1\.csv:3 with v = 3/,
  );
});

test('a mapper and a combiner run in workers', async () => {
  expect(await db.runJob('threads', { input: 'select * from t where v < 10' })).toEqual([
    { main: false, n: 5 },
    { main: true, n: 1 },
  ]);
});
