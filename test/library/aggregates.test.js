import fc from 'fast-check';
import { compile } from 'millrace';
import { Decimal } from 'millrace/sdk';
import { describe, expect, it } from 'vitest';
import { coreLibrary } from '../../dist/library/core/index.js';
import { exactDeviation, exactMean, exactSum, nearly } from './exact.js';
import { openQuery, resultsOf } from './queries.js';

const MOST = 2n ** 63n - 1n;
const lastTwo = (type, expression, values) => resultsOf(type, expression, values, 'length(2)');

describe('a value leaves without trace', () => {
  it.each([
    ['NaN', 'double', 'avg(v)', [4, NaN, 6, 8], [4, NaN, NaN, 7]],
    ['NaN', 'double', 'max(v)', [4, NaN, 6, 5], [4, NaN, NaN, 6]],
    ['NaN', 'double', 'min(v)', [NaN, 4, NaN, NaN, 5], [NaN, 4, 4, NaN, 5]],
    ['a huge value', 'double', 'sum(v)', [1e17, 3, 4, 5], [1e17, 1e17, 7, 9]],
    ['a huge value', 'double', 'stdDev(v)', [1e200, 1, 3, 3], [0, 5e199, 1, 0]],
    ['an infinity', 'double', 'sum(v)', [Infinity, -Infinity, 1, 2], [Infinity, NaN, -Infinity, 3]],
    ['an overflow', 'double', 'sum(v)', [1e308, 1e308, 0.5, 0.25], [1e308, Infinity, 1e308, 0.75]],
    ['an overflow', 'double', 'avg(v)', [1e308, 1e308, 1, 2], [1e308, 1e308, 5e307, 1.5]],
    ['a big long', 'long', 'sum(v)', [9007199254740993n, 2, 4], [9007199254740993n, 9007199254740995n, 6]],
    ['a big long', 'long', 'avg(v)', [MOST, 1, 2], [2 ** 63, 2 ** 62, 1.5]],
    ['a big long', 'long', 'stdDev(v)', [MOST, MOST - 2n, 1, 2], [0, 1, 2 ** 62, 0.5]],
    ['a big long', 'long', 'max(v)', [MOST, MOST - 1n, 1, 2], [MOST, MOST, MOST - 1n, 2]],
    ['a duplicate', 'int', 'distinctCount(v)', [5, 5, 7, 9], [1, 1, 2, 2]],
  ])('%s, from a %s %s', async (_what, type, expression, values, expected) => {
    expect(await lastTwo(type, expression, values)).toEqual(expected);
  });

  it('a huge decimal', async () => {
    const values = ['1e100', '0.1', '0.2'].map((text) => new Decimal(text));
    expect(String((await lastTwo('decimal', 'sum(v)', values)).at(-1))).toBe('0.3');
  });
});

it.each(['sum(v)', 'avg(v)'])('%s takes null for neither zero nor NaN', async (expression) => {
  expect(await lastTwo('double', expression, [8, null, null, 0])).toEqual([8, 8, null, 0]);
});

it('refuses a long that would overflow the sum, and goes on without it', async () => {
  const run = await openQuery('v long', ' select sum(v) as total, count() as n');
  for (const value of [MOST, 1, -5]) run.send([value]);
  expect(run.rows.flat()).toEqual([MOST, 1, MOST - 5n, 2]);
  expect(run.errors).toEqual([expect.stringContaining('does not fit a long')]);
});

it('finds the extreme of a long falling run, as it enters and as it drains', async () => {
  const values = [...Array.from({ length: 600 }, (_, index) => 600 - index), ...Array(300).fill(null)];
  const expected = values.map((_, index) => values[Math.max(0, index - 299)]);
  for (const type of ['int', 'long']) expect(await resultsOf(type, 'max(v)', values, 'length(300)')).toEqual(expected);
});

it.each(['min(flag)', 'sum(text)', 'and(text)'])('refuses %s', async (call) => {
  const app = `define stream S (flag bool, text string); from S select ${call} as r insert into Out;`;
  await expect(compile(app)).rejects.toMatchObject({ name: 'CompileError' });
});

it('keeps sums, means and deviations exact over doubles of every size', async () => {
  const double = fc.oneof(
    fc.double(),
    fc.double({ min: -1000, max: 1000, noNaN: true }),
    fc.integer({ min: 0, max: 9 }).map((digit) => 1e9 + digit / 10),
    fc.constantFrom(0.1, 1, 2 ** -53, 2 ** -106, Number.MAX_VALUE, -Number.MAX_VALUE),
  );
  const property = fc.asyncProperty(fc.array(double, { minLength: 8 }), async (values) => {
    const run = await openQuery('v double', '#window.length(3) select sum(v) as s, avg(v) as a, stdDev(v) as d');
    for (const [index, value] of values.entries()) {
      if (index === 5) await run.restart();
      run.send([value]);
      const held = values.slice(Math.max(0, index - 2), index + 1);
      const [sum, mean, deviation] = run.rows.at(-1);
      expect(sum).toBe(exactSum(held));
      expect(mean).toSatisfy((actual) => nearly(actual + 0, exactMean(held) + 0));
      expect(deviation).toSatisfy((actual) => nearly(actual, exactDeviation(held)));
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 40 });
});

describe('merging two states equals adding their rows in turn', () => {
  const cases = coreLibrary
    .filter(({ kind }) => kind === 'aggregate')
    .flatMap((definition) =>
      definition.examples.map(({ rows, result }) => [definition.name, rows, result, definition]),
    );

  it.each(cases)('%s of %o', (_name, rows, result, definition) => {
    const [parameter] = definition.parameters;
    const seen = rows.filter(([value]) => value !== null || parameter.nullable);
    const args = [{ name: parameter.name, type: typeof result === 'string' ? 'string' : 'double' }];
    for (const expiry of ['never', 'oldest', 'any']) {
      const callbacks = definition.setup?.({ args, expiry }) ?? definition.callbacks;
      const stateOf = (part) => {
        const state = callbacks.init();
        for (const row of part) callbacks.add(state, ...row);
        return state;
      };
      for (let cut = 0; cut <= seen.length; cut++) {
        const state = stateOf(seen.slice(0, cut));
        callbacks.merge(state, stateOf(seen.slice(cut)));
        expect(callbacks.result(state)).toEqual(result);
      }
    }
  });
});
