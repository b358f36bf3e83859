import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { coreLibrary } from '../../dist/library/core/index.js';
import { exactDeviation, exactMean, exactSum, nearly } from './exact.js';
import { openQuery } from './queries.js';

const ATTRIBUTES = 'id int, ts long, k string, d double, n long, b bool';

const present = (rows, name) => rows.map((row) => row[name]).filter((value) => value !== null);
const least = (values) => values.reduce((a, b) => (b < a || Number.isNaN(a) ? b : a), values[0]) ?? null;
const greatest = (values) => values.reduce((a, b) => (b > a || Number.isNaN(b) ? b : a), values[0]) ?? null;

function sumOfLongs(values) {
  const total = values.reduce((sum, value) => sum + BigInt(value), 0n);
  if (values.length === 0) return null;
  return Number.isSafeInteger(Number(total)) ? Number(total) : total;
}

/** What each call should give for the rows in the window. */
const RECOUNTS = {
  'sum(d)': (rows) => exactSum(present(rows, 'd')),
  'sum(n)': (rows) => sumOfLongs(present(rows, 'n')),
  'avg(d)': (rows) => exactMean(present(rows, 'd')),
  'avg(n)': (rows) => exactMean(present(rows, 'n')),
  'stdDev(d)': (rows) => exactDeviation(present(rows, 'd')),
  'stdDev(n)': (rows) => exactDeviation(present(rows, 'n')),
  'min(d)': (rows) => least(present(rows, 'd')),
  'max(d)': (rows) => greatest(present(rows, 'd')),
  'min(n)': (rows) => least(present(rows, 'n')),
  'max(k)': (rows) => greatest(present(rows, 'k')),
  'count()': (rows) => rows.length,
  'distinctCount(d)': (rows) => new Set(rows.map((row) => row.d)).size,
  'and(b)': (rows) => present(rows, 'b').length > 0 && present(rows, 'b').every(Boolean),
  'or(b)': (rows) => present(rows, 'b').some(Boolean),
  'unionSet(createSet(k))': (rows) => new Set(rows.map((row) => row.k)),
};

/** The same, for all the rows that ever entered. */
const FOREVER = {
  'minForever(d)': (rows) => least(present(rows, 'd')),
  'maxForever(n)': (rows) => greatest(present(rows, 'n')),
};

const CALLS = [...Object.keys(RECOUNTS), ...Object.keys(FOREVER)];

/** In these, an event counts from when it comes out as current until it comes out as expired. */
const HOLDING = [
  'length(0)',
  'length(3)',
  'time(900)',
  'timeLength(900, 3)',
  'externalTime(ts, 900)',
  "sort(3, d, 'desc', k)",
  'session(500, k, 200)',
  'unique(k)',
  'firstUnique(k, b)',
  'delay(500)',
  "expression('count() <= 4 and last.ts - first.ts < 1500')",
  'lengthBatch(3)',
  'lengthBatch(3, true)',
  'timeBatch(900)',
  'timeBatch(900, 100, true)',
  'externalTimeBatch(ts, 2 sec, 0, 700)',
  'batch()',
  "cron('* * * * * ?')",
  "expressionBatch('count() <= 3')",
  "expressionBatch('count() <= 3', b, true)",
];

/** In these a row may leave unseen, so what they show does not tell what they hold. */
const DROPPING = ['frequent(2, k)', 'lossyFrequent(0.4, 0.2, k)'];

const maybe = (...values) => fc.constantFrom(...values, null);
const step = fc.record({
  wait: fc.constantFrom(0, 100, 100, 400, 1100),
  k: maybe('a', 'b', 'c'),
  d: fc.oneof({ weight: 9, arbitrary: maybe(0.1, 0.2, -3, 7, 1e9 + 0.5, 1e17) }, maybe(NaN, Infinity)),
  n: maybe(1, 2, -7, 2 ** 53 - 1, 2n ** 55n + 1n),
  b: maybe(true, true, false),
});

function expectRecounts(recounts, results, rows) {
  for (const [call, recount] of Object.entries(recounts)) {
    const actual = results[CALLS.indexOf(call)];
    const expected = recount(rows);
    if (!(/^(avg|stdDev)/.test(call) && nearly(actual, expected))) expect(actual, call).toEqual(expected);
  }
}

/**
 * Sends the same events to a query that shows only their comings and goings, and to one that shows the aggregates
 * and the ids that those cover. The second is restored from a snapshot half way.
 */
async function checkAgainstRecount(window, kind, steps) {
  const columns = CALLS.map((call, index) => `${call} as c${index}`).join(', ');
  const totals = await openQuery(
    ATTRIBUTES,
    `#window.${window} select unionSet(createSet(id)) as ids, ${columns}`,
    kind,
  );
  const moves = await openQuery(
    ATTRIBUTES,
    `#window.${window} select id`,
    DROPPING.includes(window) ? 'current' : 'all',
  );
  const rowsOf = (ids) => Array.from(ids, (id) => steps[id]);
  const held = new Set();
  const ever = new Set();
  let now = 0;

  for (const [id, { wait, k, d, n, b }] of steps.entries()) {
    now += wait;
    if (id === steps.length >> 1) await totals.restart();
    for (const run of [totals, moves]) {
      run.clock.advanceTo(now);
      run.send([id, now, k, d, n, b]);
    }
    for (const [moved] of moves.rows.splice(0)) {
      if (!held.delete(moved)) held.add(moved);
      ever.add(moved);
    }
    const outputs = totals.rows.splice(0);
    for (const [ids, ...results] of outputs) expectRecounts(RECOUNTS, results, rowsOf(ids));
    if (outputs.length === 0) continue;
    const [ids, ...results] = outputs.at(-1);
    expectRecounts(FOREVER, results, rowsOf(ever));
    if (kind === 'all' && !DROPPING.includes(window)) expect(ids).toEqual(held);
  }
  expect([...totals.errors, ...moves.errors]).toEqual([]);
  expect(ever.size).toBeGreaterThan(0);
}

describe('every aggregate equals a recount', () => {
  it.each([...HOLDING, ...DROPPING])('in %s', async (window) => {
    const steps = fc.array(step, { minLength: 16, maxLength: 24 });
    for (const kind of ['current', 'all']) {
      const property = fc.asyncProperty(steps, (events) => checkAgainstRecount(window, kind, events));
      await fc.assert(property, { seed: window.length, numRuns: 2 });
    }
  });

  it('and none of the library is left out', () => {
    const covered = [...CALLS, ...HOLDING, ...DROPPING].map((call) => call.slice(0, call.indexOf('(')));
    const wanted = coreLibrary.filter(({ kind }) => kind === 'aggregate' || kind === 'window');
    expect(new Set(covered)).toEqual(new Set(wanted.map(({ name }) => name)));
  });
});
