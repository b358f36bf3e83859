import fc from 'fast-check';
import { Decimal, Multiset } from 'millrace/sdk';
import { describe, expect, it } from 'vitest';

const same = (a, b) => a === b || Object.is(a, b);

/** What a multiset of these values should iterate as. */
function tally(values) {
  const entries = [];
  for (const value of values) {
    const entry = entries.find(([other]) => same(other, value));
    if (entry) entry[1]++;
    else entries.push([value === 0 ? 0 : value, 1]);
  }
  return entries;
}

describe('Multiset', () => {
  it('agrees with a plain list', () => {
    const value = fc.oneof(
      { weight: 6, arbitrary: fc.integer({ min: -40, max: 40 }).map((n) => n / 4) },
      fc.constantFrom(null, NaN, -0, Infinity, -Infinity, 'a', '1', '', true, 2n ** 60n),
    );
    const steps = fc.array(fc.tuple(fc.boolean(), value), { maxLength: 400, size: 'max' });
    const property = fc.property(steps, (changes) => {
      const multiset = new Multiset();
      const list = [];
      for (const [adding, member] of changes) {
        const index = list.findIndex((other) => same(other, member));
        if (adding) list.push(member);
        else if (index >= 0) list.splice(index, 1);
        multiset[adding ? 'add' : 'remove'](member);
        expect(multiset.count(member)).toBe(list.filter((other) => same(other, member)).length);
      }
      expect(new Map(multiset)).toEqual(new Map(tally(list)));
      expect([multiset.size, multiset.distinct]).toEqual([list.length, tally(list).length]);
      expect([...new Multiset([...multiset])]).toEqual([...multiset]);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it('finds every number while it grows and shrinks', () => {
    const numbers = Array.from({ length: 20_000 }, (_, index) => index * 0.1);
    const multiset = new Multiset(numbers.map((number) => [number, 1]));
    expect(numbers.every((number) => multiset.has(number))).toBe(true);
    for (const number of numbers.slice(3)) multiset.remove(number);
    expect([...multiset]).toEqual(numbers.slice(0, 3).map((number) => [number, 1]));
  });

  it('lists numbers in ascending order, and then the rest as they came', () => {
    const multiset = new Multiset();
    for (const value of ['b', 3, null, -1, 'a', 3]) multiset.add(value);
    expect([...multiset].flat()).toEqual([-1, 1, 3, 2, 'b', 1, null, 1, 'a', 1]);
  });

  it('compares objects by content', () => {
    const multiset = new Multiset([[1, 2], new Date(5), new Decimal('1.50')].map((value) => [value, 2]));
    multiset.remove([1, 2]);
    expect([[1, 2], new Date(5), new Decimal(1.5), [2, 1]].map((value) => multiset.count(value))).toEqual([1, 2, 2, 0]);
  });

  it('adds another without sharing anything with it', () => {
    const other = new Multiset([1, 'a'].map((value) => [value, 2]));
    const multiset = new Multiset([[1, 1]]);
    multiset.addAll(other);
    other.remove('a');
    other.clear();
    expect([...multiset].flat()).toEqual([1, 3, 'a', 2]);
    expect([other.size, other.distinct, other.has(1)]).toEqual([0, 0, false]);
  });

  it('refuses a count that makes no sense', () => {
    expect(() => new Multiset([['a', -1]])).toThrow('0 or more');
  });
});
