import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { aggregate, compareValues, Decimal, scalar } from 'millrace/sdk';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bag, open, random, rowsOf, valuesOf } from './support.js';

const below = random(11);
const t = rowsOf(12_000, (id) => ({
  id,
  k: below(20) === 0 ? null : below(6000),
  s: `name ${below(3000)}`,
  at: new Date(below(5000) * 1000),
  price: new Decimal(below(999)).div(100),
  big: 2n ** 60n + BigInt(below(9)),
  tags: [below(3), null],
}));
const TINY = 100_000;

/** Its state is a class that cannot be saved, and it has no merge. */
const trail = aggregate({
  name: 'trail',
  params: { v: 'long' },
  returns: 'string',
  init: () => new URLSearchParams(),
  add: (state, v) => state.append('v', v),
  result: String,
});

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-spill-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

const asText = (rows) => rows.map((row) => row.map(String));

describe('past the memory budget', () => {
  test.each([
    'select * from t order by s desc, k',
    'select id from t order by at, price limit 5000 offset 3000',
    'select k, s, count(*), trail(id), sum(price), min(at) from t group by k, s',
    'select distinct at, big, tags from t',
    'select count(distinct id) from t',
    'select a.id, b.id, b.price from t a full join t b on a.k = b.k and a.id < b.id',
    'select id, k in (select k + 3000 from t) from t',
    'select count(*) from (select id, 1 + id - id as one from t) a join (select 1 + id - id as one from t limit 11000) b on a.id = b.one',
    'select id, sum(id) over (partition by s order by id rows 1 preceding) from t',
    'with w as (select id, s from t) select count(*) from (select * from w union all select * from w) u where s < id || s',
  ])('%s spills, and gives the same rows', async (sql) => {
    const tempFolder = scratchFolder();
    const run = async (options) => asText(await valuesOf(await open({ t }, { functions: [trail], ...options }), sql));
    const arrange = / from t order by/.test(sql) ? (rows) => rows.map(String) : bag;
    expect(arrange(await run({ memory: TINY, tempFolder })).join()).toBe(arrange(await run({})).join());
    expect(readdirSync(tempFolder)).toEqual([]);
    await expect(run({ memory: TINY, tempFolder: join(tempFolder, 'missing') })).rejects.toThrow(
      /could not spill rows to .*missing/,
    );
  });

  test('a sort merges more runs than it reads at once', async () => {
    const db = await open({ n: rowsOf(250_000, (id) => ({ id })) }, { memory: TINY });
    const ids = (await valuesOf(db, 'select id from n order by id % 2')).flat();
    expect(ids.every((id, at) => id === (at < 125_000 ? 2 * at : 2 * at - 249_999))).toBe(true);
    expect(ids).toHaveLength(250_000);
  });

  test('one call of a table function may emit more than fits', async () => {
    const db = await open({ n: [3, 140_000, 0, 65_536, 2].map((size) => ({ size })) }, { memory: TINY });
    const sql = 'select size, count(i), max(i) from n lateral view outer range(size) r as i group by size';
    expect(await valuesOf(db, sql)).toEqual(
      [3, 140_000, 0, 65_536, 2].map((size) => [size, size, size > 0 ? size - 1 : null]),
    );
  });

  test('no file has a name, even while the query runs', async () => {
    const tempFolder = scratchFolder();
    const db = await open({ t }, { memory: TINY, tempFolder });
    const rows = db.stream('select id from t order by s');
    expect((await rows.next()).done).toBe(false);
    expect(readdirSync(tempFolder)).toEqual([]);
    await rows.return();
  });
});

test('a sort orders any values as comparing them does, and keeps ties in order', async () => {
  const text = fc
    .array(fc.constantFrom('a', 'b', '\0', '\uffff', '🌊', 'abcabc'), { maxLength: 4 })
    .map((parts) => parts.join(''));
  const values = {
    double: fc.oneof(
      fc.double(),
      fc.constantFrom(0, -0, Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY),
    ),
    bigint: fc.oneof(fc.integer({ min: -9, max: 9 }), fc.bigInt({ min: 2n ** 60n, max: 2n ** 60n + 9n })),
    decimal: fc.integer({ min: -9, max: 9 }).map((n) => new Decimal(n).times('1e-17').plus(n % 2)),
    string: text,
    boolean: fc.boolean(),
  };
  const db = await open({});
  for (const [type, value] of Object.entries(values)) {
    const column = fc.array(fc.option(value), { minLength: 60, maxLength: 200 });
    const property = fc.asyncProperty(column, fc.boolean(), fc.boolean(), async (all, descending, nullsFirst) => {
      const rows = all.map((v, id) => ({ id, v, w: id % 3 }));
      await db.register('r', rows, { id: 'int', v: type, w: 'int' });
      const byValue = (a, b) =>
        (a === null || b === null ? nullsFirst : descending) ? compareValues(b, a) : compareValues(a, b);
      const sql = `select id from r order by v ${descending ? 'desc' : ''} nulls ${nullsFirst ? 'first' : 'last'}, w`;
      expect((await valuesOf(db, sql)).flat()).toEqual(
        rows.toSorted((a, b) => byValue(a.v, b.v) || a.w - b.w).map(({ id }) => id),
      );
    });
    await fc.assert(property, { seed: 5, numRuns: 15 });
  }
});

describe('a query that would never end', () => {
  const ENDLESS = 'from t a, t b, t c';

  test('stops at its limit', async () => {
    expect(await valuesOf(await open({ t }), `select 1 ${ENDLESS} limit 2`)).toEqual([[1], [1]]);
  });

  test('can be cancelled from the event loop', async () => {
    const cancel = new AbortController();
    const started = scalar({
      name: 'started',
      returns: 'int',
      call: () => 1,
      setup: () => void setTimeout(() => cancel.abort(new Error('enough'))),
    });
    const db = await open({ t }, { functions: [started] });
    await expect(db.query(`select sum(started()) ${ENDLESS}`, { signal: cancel.signal })).rejects.toThrow('enough');
  });
});

test.each([
  'select * from t a, t b, t c where a.id = c.k and c.id = b.k',
  'select id from t where price > (select avg(price) from t u where u.k = t.k)',
  'select id from t where not exists (select * from t u where u.k = t.k and u.id <> t.id)',
  'select id from t where s in (select s from t u where u.k = t.id)',
  'select * from t a, t b where (a.id = b.k and a.k = 1) or (a.id = b.k and b.id = 2)',
])('only hash joins run %s', async (sql) => {
  const plan = (await valuesOf(await open({ t }), `explain ${sql}`)).join('\n');
  expect(plan).toContain('hash join');
  expect(plan).not.toContain('loop join');
});

test('filters and columns go down to the tables, and the smaller side is hashed', async () => {
  const db = await open({ t, u: [{ key: 1, label: 'a', unused: 0 }] });
  const plan = await valuesOf(db, 'explain select label from u, t where key = k and id > 5');
  expect(plan.join('\n').split('\n')).toEqual([
    'select label',
    '  hash join (inner) on k == key',
    '    filter id > 5',
    '      scan t (id, k)',
    '    scan u (key, label)',
  ]);
});
