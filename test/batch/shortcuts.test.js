// The quick paths of grouping and joining give what the general ones do.
import fc from 'fast-check';
import { Decimal } from 'millrace/sdk';
import { expect, test } from 'vitest';
import { open, rowsOf, valuesOf } from './support.js';

test.each([
  [
    'double',
    fc.oneof(fc.double(), fc.constantFrom(0.1, 1e17, -1e17, Number.NaN, Number.POSITIVE_INFINITY, Number.MAX_VALUE)),
  ],
  ['bigint', fc.oneof(fc.maxSafeInteger(), fc.bigInt({ min: -(2n ** 56n), max: 2n ** 56n }), fc.nat(9))],
])('aggregates of %s give the same from cells as from states', async (type, value) => {
  const db = await open({});
  const measures = 'count(v), sum(v), avg(v), min(v), max(v)';
  const property = fc.asyncProperty(
    fc.array(fc.record({ k: fc.nat(2), v: fc.option(value) }), { maxLength: 20 }),
    async (rows) => {
      await db.register('t', rows, { k: 'int', v: type });
      // any_value has no cells, so with it none of the others uses them.
      const fromStates = await valuesOf(db, `select any_value(k), ${measures} from t group by k`);
      expect(await valuesOf(db, `select k, ${measures} from t group by k`)).toEqual(fromStates);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 40 });
});

test.each([
  [
    'bigint',
    [0, 1, -1, 2 ** 21 - 1, 2 ** 21, 2 ** 32, 2 ** 53 - 1, 2n ** 53n + 1n, ...rowsOf(50, (at) => -(2 ** at) - 1)],
  ],
  ['double', [0, 0.5, 1, 1e300, -1e300, Number.POSITIVE_INFINITY]],
  ['string', ['', '\0', '1', 'null', '12345678', '123456789', '__proto__', ...rowsOf(50, (at) => `k${at}`)]],
])('keys of %s find themselves and nothing else, in a long column', async (type, keys) => {
  const db = await open({});
  const all = [null, ...keys];
  const copies = Math.ceil(40_000 / all.length);
  await db.register(
    't',
    rowsOf(copies * all.length, (at) => ({ k: all[at % all.length] })),
    { k: type },
  );
  await db.register(
    'u',
    all.map((k) => ({ k })),
    { k: type },
  );
  expect(await valuesOf(db, 'select k, count(*) from t group by k')).toEqual(all.map((k) => [k, copies]));
  expect(await valuesOf(db, 'select u.k, count(*) from t join u on t.k = u.k group by u.k')).toEqual(
    keys.map((k) => [k, copies]),
  );
});

test('a median that follows its frame equals one that is worked out afresh', async () => {
  const db = await open({ t: rowsOf(120, (id) => ({ id, x: id % 9 === 0 ? null : (id * 37) % 23 })) });
  for (const call of ['median(u.x)', 'quantile_disc(u.x, 0.3)']) {
    for (const back of [3, 200]) {
      expect(
        await valuesOf(db, `select ${call} over (order by id rows ${back} preceding) from t u order by id`),
      ).toEqual(
        await valuesOf(
          db,
          `select ${call} from t join t u on u.id between t.id - ${back} and t.id group by t.id order by t.id`,
        ),
      );
    }
  }
});

test('groups of several keys keep their own texts, however long', async () => {
  const db = await open({});
  const text = fc.option(fc.constantFrom('', 'short', 'a text of some length', 'a text of some other length'));
  const property = fc.asyncProperty(fc.array(fc.record({ a: text, n: fc.nat(2), b: text })), async (rows) => {
    await db.register('t', rows, { a: 'string', n: 'int', b: 'string' });
    const distinct = new Set(rows.map(({ a, n, b }) => JSON.stringify([a, n, b])));
    expect(await valuesOf(db, 'select a, n, b from t group by a, n, b')).toEqual([...distinct].map(JSON.parse));
  });
  await fc.assert(property, { seed: 3, numRuns: 30 });
});

test('an aggregate gets many rows in order, with ties as they came', async () => {
  const rows = Array.from({ length: 500 }, (_, id) => ({ id, rank: id % 11 === 0 ? null : (id * 7) % 13 }));
  const db = await open({});
  await db.register('t', rows, { id: 'int', rank: 'int' });
  const expected = rows.toSorted((a, b) => (b.rank ?? -1) - (a.rank ?? -1)).map(({ id }) => id);
  expect(await valuesOf(db, 'select array_agg(id order by rank desc) from t')).toEqual([[expected]]);
});

test('a double becomes the decimal that it is printed as', async () => {
  const amount = fc
    .tuple(fc.integer({ min: -1e9, max: 1e9 }), fc.nat(12))
    .map(([digits, places]) => digits / 10 ** places);
  const edges = [0.1, 1e-7, 1e-8, 0.9999999, 9.9, 10.5, 999.9999999, 9_999_999.9999999, 1e7 + 0.5, 0.1 + 0.2];
  const values = [...edges, ...fc.sample(amount, { seed: 3, numRuns: 2000 })];
  const db = await open({});
  await db.register(
    't',
    values.map((v) => ({ v })),
    { v: 'double' },
  );
  const partsOf = ({ s, e, d }) => ({ s, e, d });
  const found = (await valuesOf(db, 'select cast(v as decimal) from t')).map(([decimal]) => partsOf(decimal));
  expect(found).toEqual(values.map((value) => partsOf(new Decimal(String(value)))));
});

test('first, last and any_value with ORDER BY are the ends of the ordered list', async () => {
  const db = await open({});
  const small = fc.option(fc.nat(3), { freq: 3 });
  const order = 'order by a desc nulls first, b';
  const list = `array_agg(v ${order})`;
  const property = fc.asyncProperty(
    fc.array(fc.record({ v: fc.option(fc.nat()), a: small, b: small }), { minLength: 1 }),
    async (rows) => {
      await db.register('t', rows, { v: 'int', a: 'int', b: 'int' });
      const [[all, ...ends]] = await valuesOf(
        db,
        `select ${list}, first(v ${order}), last(v ${order}), any_value(v ${order}) from t`,
      );
      expect(ends).toEqual([all[0], all.at(-1), all.find((v) => v !== null) ?? null]);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 25 });
});

test('arithmetic on small decimals gives the digits that Decimal does', async () => {
  const digits = fc.oneof(fc.integer({ min: -999, max: 999 }), fc.integer(), fc.maxSafeInteger());
  const decimal = fc.tuple(digits, fc.integer({ min: -9, max: 7 })).map(([n, power]) => new Decimal(`${n}e${power}`));
  const edges = ['0', '1e-7', '-0.5', '1e7', '9999999.9999999', '900719925.4740991', '900719925.4740992'];
  const rows = [
    ...edges.flatMap((a) => edges.map((b) => ({ a: new Decimal(a), b: new Decimal(b) }))),
    ...fc.sample(fc.record({ a: decimal, b: decimal }), { seed: 3, numRuns: 3000 }),
  ];
  const db = await open({});
  await db.register('t', rows, { a: 'decimal', b: 'decimal' });
  const spelt = (values) => values.map((each) => `${each} ${each.e} ${each.d}`).join();
  const found = await valuesOf(db, 'select a + b, a - b, a * b, sum(a) over (rows 2 preceding) from t');
  const sumAt = (at) => Decimal.sum(...rows.slice(Math.max(0, at - 2), at + 1).map(({ a }) => a));
  expect(found.map(spelt)).toEqual(rows.map(({ a, b }, at) => spelt([a.plus(b), a.minus(b), a.times(b), sumAt(at)])));
});
