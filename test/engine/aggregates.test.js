import fc from 'fast-check';
import { loadProject } from 'millrace';
import { aggregate, scalar } from 'millrace/sdk';
import { describe, expect, it } from 'vitest';
import { folderWith } from '../catalog/support.js';
import { lister } from '../support/aggregates.js';
import { check, start } from '../support/running.js';

const UNIQUE_COUNT = `import { aggregate, Multiset } from 'millrace/sdk';
export const uniqueCount = aggregate({
  name: 'test:getUniqueCount', params: { value: 'any' }, returns: 'int',
  init: () => new Multiset<unknown>(),
  add: (seen, value) => { seen.add(value); },
  remove: (seen, value) => { seen.remove(value); },
  result: (seen) => seen.distinct,
});`;

const total = (changes) =>
  aggregate({
    name: 'total',
    params: { value: 'int' },
    returns: 'int',
    init: () => ({ sum: 0 }),
    add(state, value) {
      state.sum += value;
    },
    result: ({ sum }) => sum,
    ...changes,
  });

const over = (window, selection, functions) =>
  start(`define stream S (v int); from S${window} select ${selection} insert into Out;`, { functions });

describe("a user's aggregate", () => {
  it('from functions/ counts unique prices as duplicates enter and leave', async () => {
    const { catalog } = await loadProject(folderWith({ 'functions/test.ts': UNIQUE_COUNT }));
    const trade = fc.tuple(fc.constantFrom(0, 5, 20, 60), fc.constantFrom('IBM', 'WSO2'), fc.nat(3));
    await check(10, fc.array(trade, { minLength: 30, maxLength: 60 }), async (trades) => {
      const run = await start(
        `define stream StockExchangeStream (symbol string, price double);
         from StockExchangeStream#window.time(1 hour)
         select symbol, test:getUniqueCount(price) as uniquePriceCount group by symbol insert into Out;`,
        { catalog },
      );
      const sent = [];
      for (const [minutes, symbol, price] of trades) {
        const now = run.clock.now() + minutes * 60_000;
        if (sent.push({ now, symbol, price }) === 20) await run.restart();
        run.at(now).send('StockExchangeStream', [symbol, price]);
        const held = sent.filter((each) => each.symbol === symbol && each.now > now - 3_600_000);
        expect(run.rows.at(-1)).toEqual([symbol, new Set(held.map((each) => each.price)).size]);
      }
      expect(run.rows).toHaveLength(trades.length);
    });
  });

  it('with only merge slides over a large window in a few calls for each row', async () => {
    let calls = 0;
    const { functions, live } = lister(['merge'], () => calls++);
    const run = await over('#window.length(300)', 'list(v) as listed', functions);
    const values = [...Array(1000).keys()];
    await run.send('S', ...values).app.stop();
    expect(run.rows.flat()).toEqual(values.map((last) => values.slice(Math.max(last - 299, 0), last + 1).join()));
    expect(calls / values.length).toBeLessThan(15);
    expect(live.size).toBe(0);
  });

  it('skips null, unless its parameter takes it', async () => {
    const counting = total({ name: 'calls', params: { value: 'int?' }, add: (state) => void state.sum++ });
    const run = await over('#window.length(2)', 'total(v) as sum, calls(v) as calls', [total(), counting]);
    expect(run.send('S', 5, null, null, 1).rows).toEqual([
      [5, 1],
      [5, 2],
      [0, 2],
      [1, 2],
    ]);
  });

  it('that is forever ignores expiry and batches', async () => {
    for (const window of ['#window.length(1)', '#window.lengthBatch(1)']) {
      const run = await over(window, 'total(v) as ever, sum(v) as now', [total({ forever: true })]);
      expect(run.send('S', 1, 2, 4).rows).toEqual([
        [1, 1],
        [3, 2],
        [7, 4],
      ]);
    }
  });

  it('that is forever keeps each group over batches and a restore', async () => {
    const selection = 'total(v) as ever, sum(v) as now group by v';
    const run = await over('#window.lengthBatch(2, true)', selection, [total({ forever: true })]);
    await run.send('S', 1, 2).restart();
    expect(run.send('S', 1, 1, 2, 1).rows.join(' ')).toBe('1,1 2,2 2,1 3,2 4,2 4,1');
  });

  it('that refuses a row with no window keeps it out of the other aggregates', async () => {
    const picky = total({ add: (_, value) => expect(value).not.toBe(2) });
    const run = await over('', 'sum(v) as sum, max(v) as high, total(v) as unused', [picky]);
    expect(run.send('S', 1, 2, 1).rows).toEqual([
      [1, 1, 0],
      [2, 1, 0],
    ]);
    expect(run.errors).toHaveLength(1);
  });

  it("is counted again with its rows' own timestamps after an error in a batch", async () => {
    const { functions } = lister([], (callback, value) => expect([callback, value]).not.toEqual(['add', 20]));
    const run = await over('#window.lengthBatch(3)', "list(convert(eventTimestamp(), 'int')) as times", functions);
    for (const time of [10, 20, 30]) run.at(time).send('S', 0);
    expect(run.rows).toEqual([['10,30']]);
  });

  it('sees each argument worked out once, though the row is removed later', async () => {
    let calls = 0;
    const next = scalar({ name: 'next', params: {}, returns: 'int', deterministic: false, call: () => ++calls });
    const run = await over('#window.length(2)', 'sum(next()) as a, total(next()) as b', [next, total()]);
    expect(run.send('S', 0, 0, 0).rows).toEqual([
      [1, 2],
      [4, 6],
      [8, 10],
    ]);
    expect(calls).toBe(6);
  });

  describe.each(['', '#window.length(2)'])('is an error record, in "S%s", when', (window) => {
    it.each([
      ['init is async', { init: async () => ({ sum: 0 }) }, /^total: it returned a promise/],
      ['add is async', { add: async () => Promise.reject(new Error('late')) }, /^total: it returned a promise/],
      ['result is async', { result: async () => 1 }, /^total: it returned a promise/],
      [
        'its state is no object',
        { init: () => 0, add: (a, b) => a + b, result: (a) => a },
        /^total: init must .* not 0$/,
      ],
      ['its result has another type', { result: () => 1.5 }, /^total: wrong result: expected int, got 1.5$/],
    ])('%s', async (_, changes, message) => {
      const run = (await over(window, 'total(v) as sum', [total(changes)])).send('S', 1);
      expect(run.messages).toEqual([expect.stringMatching(message)]);
      expect(run.rows).toEqual([]);
    });
  });

  it('whose release throws is reported, and the others are still released', async () => {
    const { functions, live } = lister(['remove']);
    const failing = total({ release: () => expect.unreachable('stuck') });
    const run = await over('', 'total(v) as sum, list(v) as listed', [failing, ...functions]);
    await run.send('S', 1).app.stop();
    expect(run.errors).toMatchObject([{ function: 'total' }]);
    expect(live.size).toBe(0);
  });
});

describe('state that is more than plain data', () => {
  class Box {
    constructor(sum) {
      this.sum = sum;
    }
  }

  it('is saved through save and load', async () => {
    const boxed = total({ init: () => new Box(0), save: ({ sum }) => sum, load: (sum) => new Box(sum) });
    const run = (await over('', 'total(v) as sum', [boxed])).send('S', 1, 2);
    expect((await run.restart()).send('S', 4).rows.flat()).toEqual([1, 3, 7]);
  });

  it.each([
    [() => new Box(0), 'an instance of Box'],
    [() => ({ sum: 0, next() {} }), 'a function'],
  ])('is otherwise refused, and the app goes on', async (init, what) => {
    const run = (await over('', 'total(v) as sum', [total({ init })])).send('S', 1);
    expect(() => run.app.snapshot()).toThrow(new RegExp(`cannot be saved: it holds ${what}\\..*"save" and "load"`));
    expect(run.send('S', 2).rows.flat()).toEqual([1, 3]);
  });
});
