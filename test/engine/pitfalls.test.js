import { aggregate, scalar } from 'millrace/sdk';
import { expect, it } from 'vitest';
import { start } from '../support/running.js';

const lastTwo = (type, expression, functions) =>
  start(`define stream S (v ${type}); from S#window.length(2) select ${expression} as r insert into Out;`, {
    functions,
  });

it('longs are exact beyond 2^53', async () => {
  const run = (await lastTwo('long', 'sum(v)')).send('S', 9007199254740993n, 2, 4);
  expect(run.rows.flat()).toEqual([9007199254740993n, 9007199254740995n, 6]);
});

it('a long parameter gets a number or an error, and a bigint parameter a bigint', async () => {
  const typeOf = (type) =>
    scalar({ name: `as:${type}`, params: { v: type }, returns: 'string', call: (v) => `${typeof v} ${v}` });
  const run = await start(
    `define stream S (v long);
     from S select as:long(v) as r insert into Out; from S select as:bigint(v) as r insert into OutBig;`,
    { functions: [typeOf('long'), typeOf('bigint')] },
  );
  run.send('S', 7n, 2n ** 60n, null);
  expect(run.rows.flat()).toEqual(['number 7', null]);
  expect(run.rowsOf('OutBig').flat()).toEqual(['bigint 7', 'bigint 1152921504606846976', null]);
  expect(run.messages).toEqual([expect.stringMatching(/^as:long: v is 1152921504606846976, .* as 'bigint'$/)]);
});

it('an aggregate with no remove is counted again', async () => {
  const product = aggregate({
    name: 'product',
    params: { v: 'double' },
    returns: 'double',
    init: () => ({ value: 1 }),
    add(state, v) {
      state.value *= v;
    },
    result: ({ value }) => value,
  });
  const run = (await lastTwo('double', 'product(v)', [product])).send('S', 2, 0, 3, 4);
  expect(run.rows.flat()).toEqual([2, 0, 0, 12]);
});

it.each(['', 'output last every 5 events'])('group keys never collide %s', async (rate) => {
  const run = await start(`define stream S (a string, b string, v int);
    from S select sum(v) as total group by a, b ${rate} insert into Out;`);
  run.send('S', ['x:-:y', 'z', 1], ['x', 'y:-:z', 10], [null, 'z', 100], ['null', 'z', 1000], ['x","y', 'z', 7]);
  expect(run.rows.flat()).toEqual([1, 10, 100, 1000, 7]);
});

it.each([
  'from S select next() as n having n % 2 == 1 insert into Out;',
  'from S select next() as n insert into Mid; from Mid[n % 2 == 1] insert into Out;',
  'from S#window.lengthBatch(2) select next() as n having n % 2 == 1 order by n insert into Out;',
])('a function that is not deterministic runs once for each row: %s', async (queries) => {
  let calls = 0;
  const next = scalar({ name: 'next', params: {}, returns: 'int', deterministic: false, call: () => ++calls });
  const run = await start(`define stream S (v int); ${queries}`, { functions: [next] });
  expect(run.send('S', 0, 0, 0, 0).rows.flat()).toEqual([1, 3]);
  expect(calls).toBe(4);
});

it('a failing function is visible, and the query goes on', async () => {
  const call = (v) => (v === 2 ? expect.unreachable() : v === 3 ? 'x' : v / 2);
  const half = scalar({ name: 'half', params: { v: 'int' }, returns: 'double', call });
  const run = await start('define stream S (v int);\nfrom S select half(v) as r insert into Out;', {
    functions: [half],
  });
  expect(run.send('S', 1, 2, 3, 4).rows.flat()).toEqual([0.5, 2]);
  const where = { function: 'half', stream: 'S', query: '1', place: { line: 2, column: 15 } };
  expect(run.errors).toMatchObject([
    { ...where, input: { v: 2 } },
    { ...where, input: { v: 3 }, message: 'half: wrong result: expected double, got "x"' },
  ]);
});

it.each(["@info(name='total')", ''])('a redeploy keeps the state of an unchanged query %s', async (name) => {
  const total = `${name} from S#window.length(3) select sum(v) as r insert into Out;`;
  const added = 'from S#window.length(3) select sum(v) as r insert into OutNew;';
  const run = (await start(`define stream S (v int); ${total}`)).send('S', 1, 2);
  await run.restart(`define stream S (v int); ${added} ${total}`);
  expect(run.send('S', 4, 8).rows.flat()).toEqual([1, 3, 7, 14]);
  expect(run.rowsOf('OutNew').flat()).toEqual([4, 12]);
});

it('empty groups hold no state, and snapshots do not grow with them', async () => {
  let states = 0;
  const held = aggregate({
    name: 'held',
    params: { v: 'double' },
    returns: 'int',
    init: () => [++states],
    add() {},
    remove() {},
    result: () => 0,
    release: () => void states--,
  });
  const { app } = await start(
    `define stream S (k int, v double);
     from S#window.length(10) select k, sum(v) as t, held(v) as h group by k insert into Totals;`,
    { functions: [held] },
  );
  const sizes = [10_000, 20_000, 30_000].map((from) => {
    for (let k = from; k < from + 10_000; k++) for (const v of [0.1, 0.2]) app.input('S').send({ k, v });
    return app.snapshot().length;
  });
  expect(states).toBe(5);
  expect(sizes).toEqual([sizes[0], sizes[0], sizes[0]]);
});

it('a missing attribute is null', async () => {
  const run = await start('define stream S (id string, note string); from S insert into Out;');
  for (const event of [{ id: 'a' }, { id: 'b', note: null }, { id: 'c', note: undefined, other: 1 }]) {
    run.app.input('S').send(event);
  }
  expect(run.rows).toEqual([
    ['a', null],
    ['b', null],
    ['c', null],
  ]);
});
