import fc from 'fast-check';
import { compile } from 'millrace';
import { Decimal } from 'millrace/sdk';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startPostgres } from './servers/postgres.js';

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

const COLUMNS = 'k int, s string, l long, d double, f float, m decimal, b bool, at timestamp, y bytes';
const NAMES = COLUMNS.split(', ').map((column) => column.split(' ')[0]);
const NUMBERS = ['k', 'l', 'd', 'f', 'm'];

const pick = (...values) => fc.constantFrom(null, ...values);
const event = fc.record({
  k: fc.integer({ min: 0, max: 5 }),
  s: pick('', 'a', 'B', 'b', 'é', "it's", '\uffee', '🌊', 'NULL', '"{,}\\'),
  l: pick(0, 1, 3, 2n ** 53n + 1n, 2n ** 53n, 2n ** 63n - 1n, -(2n ** 63n)),
  d: pick(0, -0, 0.1, 1, 3, 2 ** 53, 5e-324, Number.NaN, Number.POSITIVE_INFINITY),
  f: pick(0.1, 1, 3, 1e30, Number.NaN),
  m: pick(...['0.1', '1', '3', '9007199254740993', '0.10000000000000000000001'].map((text) => new Decimal(text))),
  b: pick(true, false),
  at: pick(...[0, 1, -1, 1767225600123, -7e13, 3e14].map((time) => new Date(time))),
  y: pick(new Uint8Array(), new Uint8Array([0, 255]), new Uint8Array([92])),
});

/** Conditions between the table and an event, some of which the store can test and some not. */
const { condition } = fc.letrec((tie) => {
  const sign = fc.constantFrom('==', '==', '!=', '<', '<=', '>', '>=');
  const number = fc.constantFrom(...NUMBERS);
  const spell = (arbitraries, text) => fc.tuple(...arbitraries).map((parts) => text(...parts));
  const leaf = fc.oneof(
    spell([number, sign, number], (a, is, b) => `T.${a} ${is} e${b}`),
    spell([number, sign, number], (a, is, b) => `e${a} ${is} T.${b}`),
    spell([fc.constantFrom('k', 's', 'at'), sign], (name, is) => `T.${name} ${is} e${name}`),
    spell([fc.constantFrom('b', 'y'), fc.constantFrom('==', '!=')], (name, is) => `T.${name} ${is} e${name}`),
    spell([fc.constantFrom(...NAMES)], (name) => `T.${name} is null`),
    fc.constantFrom('T.b', 'eb', 'T.k % 2 == ek % 2', 'T.d < T.f', 'T.at > el', 'T.l == el / 2', "T.s >= 'a'"),
  );
  return {
    condition: fc.oneof(
      { maxDepth: 2 },
      leaf,
      spell([tie('condition'), fc.constantFrom('and', 'or'), tie('condition')], (a, word, b) => `(${a} ${word} ${b})`),
      spell([tie('condition')], (inner) => `(not (${inner}))`),
    ),
  };
});

const STREAMS = ['Insert', 'Join', 'Outer', 'Test', 'Update', 'Move', 'Upsert', 'Delete'];
const AS_ROW = NAMES.map((name) => `e${name} as ${name}`).join(', ');

function appText(annotations, on) {
  const asRow = (text) => text.replace(/\be([a-z]+)\b/g, '$1');
  return `${STREAMS.map((name) => `define stream ${name}s (${COLUMNS.replace(/(^|, )/g, '$1e')});`).join('\n')}
    ${annotations} define table T (${COLUMNS});
    from Inserts select ${AS_ROW} insert into T;
    from Joins join T on ${on[0]} select ek, ${NAMES.map((name) => `T.${name}`)} insert into Joined;
    from Outers left outer join T on ${on[1]} select ek, count() as n, max(T.l) as most insert into Counted;
    from Tests[(${on[2]}) in T] select ek insert into Present;
    from Updates update T set T.l = T.l + 1, T.s = es, T.m = T.m * em on ${on[3]};
    from Moves update T set T.k = T.k + 1 on ${on[4]};
    from Upserts select ${AS_ROW} update or insert into T set T.d = d, T.at = at on ${asRow(on[5])};
    from Deletes delete T on ${on[6]};`;
}

async function observe(text, steps) {
  const app = await compile(text);
  const seen = [];
  for (const stream of ['Joined', 'Counted', 'Present']) app.on(stream, (event) => seen.push([stream, event]));
  app.onError(({ query, input }) => seen.push(['error', query, input]));
  await app.start();
  for (const [stream, events] of steps) {
    const renamed = events.map((each) => Object.fromEntries(NAMES.map((name) => [`e${name}`, each[name]])));
    app.input(`${stream}s`).sendBatch(renamed);
  }
  seen.push(app.query('from T on k > 1 or s is null select b, count() as n group by b'));
  app.query('update T set T.b = true on T.k == 2');
  app.query('delete T on T.k == 3');
  seen.push(app.query('from T select *'));
  await app.stop();
  return seen;
}

test('a table in PostgreSQL gives the results of one in memory', async () => {
  const step = fc.tuple(fc.constantFrom('Insert', ...STREAMS), fc.array(event, { minLength: 1, maxLength: 3 }));
  const property = fc.asyncProperty(
    fc.constantFrom('', "@PrimaryKey('k')", "@PrimaryKey('k') @index('s', 'd')"),
    fc.array(condition, { minLength: 7, maxLength: 7 }),
    fc.array(step, { minLength: 40, maxLength: 60 }),
    async (key, on, steps) => {
      await postgres.sql('DROP TABLE IF EXISTS t');
      const stored = await observe(appText(`${key} @store(${postgres.store})`, on), steps);
      expect(stored).toEqual(await observe(appText(key, on), steps));
    },
  );
  await fc.assert(property, { seed: 8, numRuns: Number(process.env.RUNS ?? 12), endOnFailure: true });
}, 600_000);
