import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openQuery, resultsOf } from '../library/queries.js';
import { evaluate, play } from './support.js';

describe('edges', () => {
  it.each([
    ['math:round(1e30)', 2n ** 63n - 1n],
    ['math:round(-0.2)', 0],
    ['math:round(3e30f)', 2 ** 31 - 1],
    ['math:hex(-1)', 'ffffffff'],
    ['math:hex(-1L)', 'ffffffffffffffff'],
    ["math:hex(math:parseDouble('0x1p-1074'))", '0x0.0000000000001p-1022'],
    ['math:hex(0.1f)', '0x1.99999ap-4'],
    ["math:parseLong('-9223372036854775808')", -(2n ** 63n)],
    ["math:parseDouble('0x1.8p1')", 3],
    ["str:concat(3.0, 0.1f, 1e10, '')", '3.00.11.0E10'],
    ["str:equalsIgnoreCase('ς', 'Σ')", true],
    ["str:equalsIgnoreCase('ß', 'SS')", false],
    ["str:reverse('a🌊')", '🌊a'],
    ["str:fillTemplate('{{1}} {{2}}', '{{2}}', null)", '{{2}} 2'],
  ])('%s', async (expression, expected) => {
    expect(await evaluate(expression)).toBe(expected);
  });

  it.each([
    ["math:parseInt(' 1')", 'must be a whole number'],
    ["math:parseLong('9223372036854775808')", 'fits a long'],
    ["math:conv('80000000', 16, 2)", 'an int in base 16'],
    ['math:log(2, 1)', 'base cannot be 1'],
    ['str:upper(null)', 'text is null'],
    ["str:substr('abc', 2, 2)", 'length must be from 0 to 1'],
    ["str:repeat('abc', 2000000000)", 'times must be from 0 to'],
    ["str:unhex('abc')", 'pairs of hexadecimal digits'],
    ["str:fillTemplate('{{2}}', 1)", 'the values run from 1 to 1'],
  ])('%s is an error', async (expression, message) => {
    await expect(evaluate(expression)).rejects.toThrow(message);
  });

  it('a sliding percentile equals one of the sorted window', async () => {
    const values = fc.sample(fc.integer({ min: 0, max: 99 }), { seed: 3, numRuns: 900 });
    const expected = values.map((_, index) => {
      const sorted = values.slice(Math.max(0, index - 299), index + 1).sort((a, b) => a - b);
      const rank = (75 * sorted.length) / 100;
      return Number.isInteger(rank) ? (sorted[rank - 1] + sorted[rank]) / 2 : sorted[Math.round(rank) - 1];
    });
    expect(await resultsOf('int', 'math:percentile(v, 75.0)', values, 'length(300)')).toEqual(expected);
  });
});

describe('where Siddhi is wrong', () => {
  it('percentile is per group and exact, skips nulls, and is null when empty', async () => {
    const query = '#window.time(1 sec) select math:percentile(v, 100.0) as p group by k';
    const steps = [['a', 16_777_217], 10, ['b', 1], 20, ['b', null], 1010];
    const { rows } = await play('k string, v long', query, steps, 'all');
    expect(rows.flat()).toEqual([16_777_217, 1, 1, null, null]);
  });

  it('locate gives -1 for no match, and coalesce takes one argument', async () => {
    expect(await evaluate("str:locate('x', 'banana', 3)")).toBe(-1);
    expect(await evaluate("str:coalesce('only')")).toBe('only');
  });

  it.each([
    ['str:groupConcat(v)', ['a', 'a,b', 'a,b,a', 'b,a', 'a,c']],
    ["str:groupConcat(v, '+', true)", ['a', 'a+b', 'a+b', 'b+a', 'a+c']],
  ])('%s keeps the order of arrival through expiry and nulls', async (call, expected) => {
    const { rows } = await play('v string', `#window.length(3) select ${call} as r`, [
      ['a'],
      ['b'],
      ['a'],
      [null],
      ['c'],
    ]);
    expect(rows.flat()).toEqual(expected);
  });
});

it('math:rand goes on with the series of each call after a restore', async () => {
  const query = ' select math:rand(42) as a, math:rand(42) - math:rand(42) as b';
  const unbroken = await openQuery('n int', query);
  for (const n of [1, 2, 3]) unbroken.send([n]);
  const restored = await play('n int', query, [[1], [2], [3]]);
  expect(restored.rows).toEqual(unbroken.rows);
  expect(restored.rows.slice(0, 2)).toEqual([
    [0.7275636800328681, 0],
    [0.6832234717598454, 0],
  ]);
});
