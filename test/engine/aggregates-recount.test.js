import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { lister, STYLES } from '../support/aggregates.js';
import { check, start } from '../support/running.js';

const ATTRIBUTES = '(id int, at long, k string, p int)';

const WINDOWS = [
  'length(0)',
  'length(4)',
  'time(50)',
  'timeLength(50, 3)',
  'externalTime(at, 50)',
  "sort(3, k, 'desc', p)",
  'session(25, k)',
  'unique(k, p)',
  'delay(30)',
  "expression('count() <= 4')",
  'lengthBatch(3)',
  'lengthBatch(3, true)',
  'timeBatch(50)',
  'externalTimeBatch(at, 50, 0, 30)',
  'batch(2)',
  "expressionBatch('count() <= 3')",
];

/** Each puts a window and a selection into an app. */
const PLACES = {
  'a query': (window, select) => `from S#window.${window} ${select('')};`,
  'a query that filters after its window': (window, select) => `from S#window.${window}[p == 0] ${select('')};`,
  'a query with a stream function': (window, select) => `from S#window.${window}#log('off', 'x') ${select('')};`,
  'a partition': (window, select) => `partition with (p of S) begin from S#window.${window} ${select('')}; end;`,
  'a named window': (window, select) =>
    `define window W ${ATTRIBUTES} ${window}; from S insert into W; from W ${select('')};`,
  'a join': (window, select) =>
    `from S#window.${window} as a join S#window.length(2) as b on a.p == b.p ${select('a.')};`,
  'a join with a table': (window, select) =>
    `define table T (p int); from S[id < 3] select p insert into T;
     from S#window.${window} as a join T on a.p == T.p ${select('a.')};`,
};

const event = fc.tuple(fc.constantFrom('a', 'b', null), fc.nat(1));
const step = fc.tuple(fc.constantFrom(0, 10, 10, 30, 70), fc.array(event, { minLength: 1, maxLength: 3 }));
const steps = fc.array(step, { minLength: 8, maxLength: 16 });

async function feed(run, moves) {
  let id = 0;
  for (const [index, [wait, events]] of moves.entries()) {
    if (index === 5) await run.restart();
    const now = run.at(run.clock.now() + wait).clock.now();
    const rows = events.map((rest) => [id++, now, ...rest]);
    if (rows.length === 1) run.send('S', ...rows);
    else run.sendChunk('S', rows);
  }
  run.app.flush();
}

const style = fc.constantFrom(...Object.values(STYLES));

describe("a user's aggregate covers the same rows as the built-in ones, and each state is released once", () => {
  const choices = [fc.constantFrom(...WINDOWS), style, fc.constantFrom('current', 'all', 'expired'), fc.boolean()];

  it.each(Object.keys(PLACES))('in %s', (place) =>
    check(16, ...choices, steps, async (window, extras, events, grouped, moves) => {
      const select = (side) =>
        `select list(${side}id) as listed, unionSet(createSet(${side}id)) as ids, count() as n
         ${grouped ? `group by ${side}k` : ''} insert ${events} events into Out`;
      const { functions, live, misuses } = lister(extras);
      const run = await start(`define stream S ${ATTRIBUTES}; ${PLACES[place](window, select)}`, { functions });
      await feed(run, moves);
      await run.app.stop();
      for (const [listed, ids, n] of run.rows) {
        const values = JSON.parse(`[${listed}]`);
        expect([new Set(values), values.length]).toEqual([ids, n]);
        if (!place.includes('join')) expect(values).toEqual(values.toSorted((a, b) => a - b));
      }
      expect([...run.errors, ...live, ...misuses]).toEqual([]);
    }),
  );

  it.each(Object.entries(STYLES))('in an incremental aggregation, with %s', (_, extras) =>
    check(5, fc.array(fc.tuple(fc.nat(150_000), fc.constantFrom('a', 'b')), { minLength: 8 }), async (events) => {
      const { functions, live, misuses } = lister(extras);
      const run = await start(
        `define stream S (id int, at long, k string);
         define aggregation G from S select k, list(id) as ids group by k aggregate by at every sec ... hour;`,
        { functions },
      );
      for (const [id, event] of events.entries()) {
        if (id === 5) await run.restart();
        run.send('S', [id, ...event]);
      }
      for (const [unit, length] of Object.entries({ sec: 1000, min: 60_000, hour: 3_600_000 })) {
        const buckets = events.map(([at, k]) => `${at - (at % length)} ${k}`);
        const idsIn = (bucket) => buckets.flatMap((each, id) => (each === bucket ? [id] : []));
        const rows = run.query(`from G within 0L, 200000L per '${unit}'`).map((row) => row.join(' '));
        expect(rows.sort()).toEqual([...new Set(buckets)].map((bucket) => `${bucket} ${idsIn(bucket)}`).sort());
      }
      await run.app.stop();
      expect([...run.errors, ...live, ...misuses]).toEqual([]);
    }),
  );

  it.each(['expression', 'expressionBatch'])('in the condition of %s', async (window) => {
    const { functions, live, misuses } = lister([]);
    const run = await start(
      `define stream S (v int); from S#window.${window}("list(v) != '1,2,3'") select sum(v) as total insert into Out;`,
      { functions },
    );
    await run.send('S', 1, 2, 3, 4).app.stop();
    expect(run.rows.flat()).toEqual(window === 'expression' ? [1, 3, 5, 9] : [3]);
    expect([...live, ...misuses]).toEqual([]);
  });
});

describe('a callback that throws halfway', () => {
  const sliding = (place) =>
    `define stream S ${ATTRIBUTES};
     ${PLACES[place]('length(4)', () => 'select id, list(id) as listed, count() as n insert into Out')}`;
  const places = fc.constantFrom('a query', 'a named window', 'a query with a stream function');

  it('in add leaves no trace of its row', () =>
    check(24, places, style, fc.uniqueArray(fc.nat(11), { maxLength: 4 }), async (place, extras, bad) => {
      const { functions, live, misuses } = lister(extras, (callback, id) => {
        if (callback === 'add' && bad.includes(id)) throw new Error('refused');
      });
      const run = await start(sliding(place), { functions });
      const ids = [...Array(12).keys()];
      await run.send('S', ...ids.map((id) => [id, 0, 'a', 0])).app.stop();
      const good = ids.filter((id) => !bad.includes(id));
      const held = (id) => good.filter((other) => other <= id && other > id - 4);
      expect(run.rows).toEqual(good.map((id) => [id, held(id).join(), held(id).length]));
      expect(run.errors).toMatchObject(
        bad.toSorted((a, b) => a - b).map((id) => ({ function: 'list', input: { id } })),
      );
      expect([...live, ...misuses]).toEqual([]);
    }));

  it.each(['init', 'add', 'remove', 'merge', 'result'])('in %s, once, is reported and then got over', (name) =>
    check(10, places, style, fc.nat(12), async (place, extras, failingCall) => {
      let calls = 0;
      const { functions, live, misuses } = lister(extras, (callback) => {
        if (callback === name && calls++ === failingCall) throw new Error('hiccup');
      });
      const run = await start(sliding(place), { functions });
      for (let id = 0; id < 24; id++) run.send('S', [id, 0, 'a', 0]);
      await run.app.stop();
      expect(run.messages).toEqual(calls > failingCall ? ['list: hiccup'] : []);
      for (const [, listed, n] of run.rows) expect(listed.split(',')).toHaveLength(n);
      expect(run.rows.length).toBeGreaterThanOrEqual(23);
      expect(run.rows.at(-1)).toEqual([23, '20,21,22,23', 4]);
      expect([...live, ...misuses]).toEqual([]);
    }),
  );
});
