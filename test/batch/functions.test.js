import { CompileError, QueryError } from 'millrace';
import { aggregate, scalar, table } from 'millrace/sdk';
import { describe, expect, test } from 'vitest';
import { open, rowsOf, valuesOf } from './support.js';

const t = rowsOf(4, (id) => ({ id, k: id % 2 }));

describe('a non-deterministic function (P11)', () => {
  test.each([
    ['select n from (select next_id() as n from t) s where n % 2 = 1', [[1], [3]], 4],
    ['select n, n + n from (select next_id() as n, id from t) s where id = 3', [[4, 8]], 4],
    ['select count(*) from (select next_id() as n from t) s', [[4]], 4],
    ['select id from (select id from t where next_id() % 2 = 0) s where id > 1', [[3]], 4],
    ['with w as (select next_id() as n from t) select count(*) from w a join w b on a.n = b.n', [[4]], 4],
    ['select count(*) from t a, t b where next_id() > 0 and a.id = b.id', [[4]], 4],
    ['select count(*) from t a join t b on a.id = b.id and next_id() > 1 where a.id > 2', [[1]], 4],
    ['select count(*) from t where next_id() not in (select id from t)', [[1]], 4],
    ['select count(distinct n) from (select (select next_id() + k - k) as n from t) s', [[4]], 4],
    ['select id from t order by -next_id() limit 1', [[3]], 4],
    ['select next_id() from t limit 1 offset 1', [[2]], 2],
    ['select sum(next_id()) over (order by id rows 1 preceding) from t', [[1], [3], [5], [7]], 4],
    ['select sum(next_id()) filter (where k = 1) from t', [[3]], 2],
  ])('%s', async (sql, expected, expectedCalls) => {
    let calls = 0;
    const nextId = scalar({ name: 'next_id', returns: 'long', deterministic: false, call: () => ++calls });
    expect(await valuesOf(await open({ t }, { functions: [nextId] }), sql)).toEqual(expected);
    expect(calls).toBe(expectedCalls);
  });
});

test('group keys never collide (P10)', async () => {
  const pairs = [
    ['x:-:y', 'z'],
    ['x', 'y:-:z'],
    [null, 'z'],
    ['null', 'z'],
    ['', 'xz'],
    ['x', 'z'],
  ];
  const db = await open({ p: pairs.map(([a, b]) => ({ a, b })) });
  expect(await valuesOf(db, 'select a, b from p group by a, b')).toEqual(pairs);
  expect(await valuesOf(db, 'select count(*) from p x join p y on x.a = y.a and x.b = y.b')).toEqual([[5]]);
});

describe('a table function', () => {
  const pairSums = table({
    name: 'pair_sums',
    params: { v: 'long' },
    columns: { s: 'long' },
    init: () => [],
    process(ctx, v) {
      if (ctx.state.push(v) === 2) ctx.emit(ctx.state.pop() + ctx.state.pop());
    },
    close: (ctx) => ctx.state.forEach((v) => void ctx.emit(v)),
  });
  const values = [10, 20, 5].map((v) => ({ v }));

  test('may emit on close (P12), and sees the rows that a later filter drops', async () => {
    const db = await open({ t: values }, { functions: [pairSums] });
    expect(await valuesOf(db, 'select pair_sums(v) as (s) from t')).toEqual([[30], [5]]);
    expect(await valuesOf(db, 'select v, s from t lateral view pair_sums(v) p as s')).toEqual([
      [20, 30],
      [null, 5],
    ]);
    expect(await valuesOf(db, 'select s from t lateral view pair_sums(v) p as s where v = 20')).toEqual([[30]]);
  });

  test('keeps a row without output only under OUTER (P13)', async () => {
    const db = await open({
      t: [
        { id: 1, xs: ['p', 'q'] },
        { id: 2, xs: [] },
        { id: 3, xs: null },
      ],
    });
    const inner = [
      [1, 'p'],
      [1, 'q'],
    ];
    expect(await valuesOf(db, 'select id, x from t lateral view explode(xs) e as x')).toEqual(inner);
    expect(await valuesOf(db, 'select id, x from t lateral view outer explode(xs) e as x')).toEqual([
      ...inner,
      [2, null],
      [3, null],
    ]);
  });

  test.each([
    [['a'], /wrong value for n: expected long, got "a"/],
    [[1, 2], /declares 1 columns, but emitted 2 values/],
  ])('cannot emit %j', async (emitted, message) => {
    const bad = table({
      name: 'bad',
      params: { v: 'long' },
      columns: { n: 'long' },
      process: (ctx) => ctx.emit(...emitted),
    });
    await expect((await open({ t }, { functions: [bad] })).query('select bad(id) from t')).rejects.toThrow(message);
  });
});

describe.each([[[]], [['merge']], [['remove']]])('an aggregate with %j', (abilities) => {
  function joined() {
    const live = new Set();
    const optional = { merge: (state, later) => state.push(...later), remove: (state) => state.shift() };
    const definition = aggregate({
      name: 'joined',
      params: { v: 'long' },
      returns: 'string',
      init: () => [...live.add([])].at(-1),
      add(state, v) {
        if (v === 13) throw new Error('unlucky');
        state.push(v);
      },
      result: (state) => state.join(''),
      release: (state) => expect(live.delete(state)).toBe(true),
      ...Object.fromEntries(abilities.map((name) => [name, optional[name]])),
    });
    return { live, functions: [definition] };
  }

  test.each([
    ['select joined(id) from t group by k', ['02', '13']],
    ['select joined(id) from t where id > 9', ['']],
    ['select joined(id order by id desc) from t', ['3210']],
    ['select joined(distinct k) from t having count(*) > 0', ['01']],
    [
      'select joined(id) over (order by id rows between 1 preceding and 1 following) from t',
      ['01', '012', '123', '23'],
    ],
    ['select joined(id) over (order by id rows between 2 following and 3 following) from t', ['23', '3', '', '']],
    ['select joined(id) over (partition by k order by id) from t', ['0', '02', '1', '13']],
    ['select joined(id) from t group by id limit 1', ['0']],
  ])('%s', async (sql, expected) => {
    const { live, functions } = joined();
    expect((await valuesOf(await open({ t }, { functions }), sql)).flat()).toEqual(expected);
    expect(live.size).toBe(0);
  });

  test.each([
    'select joined(id + 10) from t group by k',
    'select joined(id + 10) over (order by id rows 1 preceding) from t',
  ])('releases its states when it fails in %s', async (sql) => {
    const { live, functions } = joined();
    await expect((await open({ t }, { functions })).query(sql)).rejects.toThrow(/joined: unlucky\n.*id = 3/);
    expect(live.size).toBe(0);
  });
});

describe('an error', () => {
  const half = scalar({
    name: 'half',
    params: { v: 'long' },
    returns: 'double',
    call(v) {
      if (v === 2) throw new RangeError('not two');
      return v === 3 ? 'x' : v / 2;
    },
  });

  test('names the call and the row', async () => {
    const db = await open({ t }, { functions: [half] });
    const error = await db.query('select k,\n  half(id) from t').catch((thrown) => thrown);
    expect(error).toBeInstanceOf(QueryError);
    expect(error.message).toBe('query:2:3: half: not two\n  in the row with id = 2, k = 0');
    expect(error).toMatchObject({ function: 'half', input: { id: 2, k: 0 }, cause: expect.any(RangeError) });
    await expect(db.query('select half(id) from t where id <> 2')).rejects.toThrow(
      'half: wrong result: expected double, got "x"',
    );
  });

  test('after a join shows both rows', async () => {
    const db = await open({ t, u: [{ key: 1, more: 1 }] }, { functions: [half] });
    await expect(db.query('select half(id + more) from t join u on k = key')).rejects.toThrow(
      'id = 1, k = 1, key = 1, more = 1',
    );
  });

  test('comes of a second row in a scalar subquery, but not of a constant that no row needs', async () => {
    const db = await open({ t });
    await expect(db.query('select (select id from t u where u.k = t.k) from t')).rejects.toThrow('more than one row');
    expect(await valuesOf(db, 'select case when id > 9 then 9223372036854775807 + 1 end from t limit 1')).toEqual([
      [null],
    ]);
  });

  test('in a setup is a compile error', async () => {
    const broken = scalar({ name: 'broken', returns: 'int', setup: () => Promise.reject(new Error('no model')) });
    await expect((await open({}, { functions: [broken] })).query('select broken()')).rejects.toThrow(CompileError);
  });
});
