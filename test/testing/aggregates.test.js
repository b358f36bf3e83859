import { aggregate, Multiset } from 'millrace/sdk';
import { describe, expect, test } from 'vitest';
import { checksOf, failuresOf, names } from './support.js';

const overDoubles = (callbacks) => aggregate({ name: 'f', params: { v: 'double' }, returns: 'double', ...callbacks });
const sum = {
  init: () => ({ n: 0, sum: 0 }),
  add: (s, v) => Object.assign(s, { n: s.n + 1, sum: s.sum + v }),
  remove: (s, v) => Object.assign(s, { n: s.n - 1, sum: s.sum - v }),
  merge: (s, t) => Object.assign(s, { n: s.n + t.n, sum: s.sum + t.sum }),
  result: (s) => s.sum,
};
const product = { init: () => ({ p: 1 }), add: (s, v) => Object.assign(s, { p: s.p * v }), result: (s) => s.p };
const list = { returns: 'array<double>', init: () => [], add: (s, v) => s.push(v), result: (s) => s };

function inModuleVariable(start, step, init) {
  const outer = { value: start };
  return {
    init: () => init(outer),
    add: (_, v) => Object.assign(outer, { value: step(outer.value, v) }),
    result: () => outer.value,
  };
}

describe('a faulty aggregate is caught with at most four values', () => {
  class Box {
    sum = 0;
  }
  test.each([
    [
      'a unique count with a plain set',
      /remove/,
      {
        init: () => ({ seen: new Set(), count: 0 }),
        add: (s, v) => Object.assign(s, { count: s.count + (s.seen.has(v) ? 0 : 1) }).seen.add(v),
        remove: (s, v) => Object.assign(s, { count: s.count - 1 }).seen.delete(v),
        result: (s) => s.count,
      },
    ],
    ['a migrate that forgets', /migrate/, { ...sum, migrate: () => ({ n: 0, sum: 0 }) }],
    ['a product that divides', /remove/, { ...product, remove: (s, v) => Object.assign(s, { p: s.p / v }) }],
    ['a remove that does nothing', /remove/, { ...product, remove() {} }],
    [
      'a mean of means',
      /merged/,
      {
        init: () => ({ n: 0, mean: 0 }),
        add: (s, v) => Object.assign(s, { n: s.n + 1, mean: s.mean + (v - s.mean) / (s.n + 1) }),
        merge: (s, t) => t.n && Object.assign(s, { n: s.n + t.n, mean: s.n ? (s.mean + t.mean) / 2 : t.mean }),
        result: (s) => s.mean,
      },
    ],
    ['a sum in a module variable', /share/, inModuleVariable(0, (a, b) => a + b, Object.keys)],
    ['a maximum in a module variable', /share/, inModuleVariable(0, Math.max, Object.keys)],
    [
      'a module variable that init resets',
      /share/,
      inModuleVariable(0, Math.max, (o) => Object.assign(o, { value: 0 })),
    ],
    ['a result that sorts the state', /result/, { ...list, returns: 'double', result: (s) => [s[0], s.sort()][0] }],
    ['a number as the state', /in place/, { init: () => 0, add: (s, v) => s + v, result: (s) => s }],
    ['an add that returns the next state', /in place/, { ...product, add: (s, v) => ({ p: s.p * v }) }],
    ['an add that crashes on its third row', /crash/, { ...list, add: (s, v) => s.push(v) > 2 && s.absent() }],
    ['a result that is the state', /result/, { ...list, returns: 'object' }],
    ['a merge out of order', /merged/, { ...list, merge: (s, t) => s.unshift(...t) }],
    ['a merge that empties its second state', /merged/, { ...list, merge: (s, t) => s.push(...t.splice(0)) }],
    ['a save that forgets', /saved/, { ...sum, save: ({ n }) => n, load: (n) => ({ n, sum: 0 }) }],
    ['a state that no snapshot can hold', /saved/, { ...sum, init: () => new Box() }],
    ['a remove that always takes the oldest', /remove/, { ...list, remove: (s) => s.shift() }],
  ])('%s', async (_, law, callbacks) => {
    const failure = (await failuresOf(overDoubles(callbacks))).find(({ name }) => name !== 'edge values');
    expect(failure.name).toMatch(law);
    expect(failure.details.filter((step) => step.startsWith('add(')).length).toBeLessThanOrEqual(4);
  });
});

test('a failure is shown as steps, with what was expected', async () => {
  const [failure] = await failuresOf(overDoubles({ ...product, remove: (s, v) => Object.assign(s, { p: s.p / v }) }));
  expect(failure.details).toEqual([
    'a = init()',
    'add(a, 0)',
    'remove(a, 0)',
    'result(a)',
    '  expected 1, a recount of no rows',
    '  actual   NaN',
  ]);
});

test('a fault that only a long input shows is shrunk', async () => {
  const merge = (s, t) => sum.merge(s, s.n + t.n > 8 ? { n: t.n, sum: 0 } : t);
  const [failure] = await failuresOf(overDoubles({ ...sum, merge }));
  expect(failure.details.filter((step) => step.startsWith('add('))).toEqual(new Array(9).fill('add(b, 1)'));
});

describe('a sound aggregate passes', () => {
  const examples = (result) => [{ rows: [[0.1], [0.2], [1e17], [0.3]], result }];
  test.each([
    ['a floating-point sum', { ...sum, examples: examples(1e17) }],
    ['a mean', { ...sum, result: (s) => s.sum / s.n, examples: examples(2.5e16) }],
    [
      'a unique count',
      {
        init: () => new Multiset(),
        add: (s, v) => s.add(v),
        remove: (s, v) => s.remove(v),
        merge: (s, t) => s.addAll(t),
        result: (s) => s.distinct,
      },
    ],
    [
      'one that takes the oldest only where that is promised',
      {
        ...list,
        setup: ({ expiry }) => ({
          ...list,
          merge: (s, t) => s.push(...t),
          ...(expiry === 'oldest' && { remove: (s) => s.shift() }),
        }),
      },
    ],
  ])('%s', async (_, callbacks) => {
    const passed = names(await checksOf(overDoubles(callbacks), 'passed'));
    expect(passed).toEqual(expect.arrayContaining(['isolation', 'result', 'remove', 'merge', 'snapshot']));
  });
});

test('callbacks that setup picks for one expiry are checked there', async () => {
  const setup = ({ expiry }) => (expiry === 'any' ? { ...sum, remove() {} } : sum);
  const [failure] = await failuresOf(overDoubles({ setup }));
  expect(failure.details.at(-1)).toContain("ctx.expiry is 'any'");
});

test('each state is released once', async () => {
  const live = new Set();
  const init = () => [...live.add(sum.init())].at(-1);
  const load = (saved) => Object.assign(init(), saved);
  const release = (state) => expect(live.delete(state)).toBe(true);
  await checksOf(overDoubles({ ...sum, init, save: (state) => state, load, release }), 'passed');
  expect(live.size).toBe(0);
});

test('a mean declared as an int fails', async () => {
  const mean = overDoubles({ ...sum, returns: 'int', result: (s) => (s.n ? s.sum / s.n : null) });
  expect((await failuresOf(mean))[0].details[0]).toBe('f over (1) (2): wrong result: expected int, got 1.5');
});

test('laws that could not be tried do not pass in silence', async () => {
  const add = () => {
    throw new Error('not a postcode');
  };
  expect(names(await checksOf(overDoubles({ ...sum, add }), 'noted'))).toContain('laws not checked');
});

test('a random aggregate is spared the laws if it says so', async () => {
  const random = { ...sum, result: Math.random };
  expect(await failuresOf(overDoubles(random))).toHaveLength(1);
  expect(names(await checksOf(overDoubles({ ...random, deterministic: false }), 'passed'))).toEqual(['edge values']);
});

test('cells must agree with add, and keep to their own place', async () => {
  const cells = {
    width: 1,
    add(all, at, v) {
      all[at] += v;
      return true;
    },
    flush: (s, all, at) => Object.assign(s, { sum: s.sum + all[at] }),
  };
  expect(names(await checksOf(overDoubles({ ...sum, cells }), 'passed'))).toContain('cells');
  for (const fault of [{ flush() {} }, { add: (all, _, v) => cells.add(all, 0, v) }]) {
    const [failure] = await failuresOf(overDoubles({ ...sum, cells: { ...cells, ...fault } }));
    expect(failure.name).toContain('through cells');
  }
});
