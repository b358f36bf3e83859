import { describe, expect, it } from 'vitest';
import { open, openQuery, resultsOf } from './queries.js';

// Each test is a place where Siddhi 5.1 gives a wrong result, and Millrace differs on purpose.

/** Sends each value as an event of the single attribute. */
function sendEach(run, values) {
  for (const value of values) run.send([value]);
}

describe('aggregates', () => {
  it('sliding sums and deviations keep no residue', async () => {
    const last = async (type, call, values) => (await resultsOf(type, call, values, 'length(2)')).at(-1);
    expect(await last('long', 'sum(v)', [2n ** 60n + 1n, 1, 2])).toBe(3);
    expect(await last('double', 'sum(v)', [1e17, NaN, 0.5, 0.25])).toBe(0.75);
    expect(await last('double', 'stdDev(v)', [1e17, 0.1, 0.1])).toBe(0);
  });

  it('min and max survive duplicates and expiry out of order', async () => {
    expect(await resultsOf('int', 'max(v)', [5, 5, 1, 1], 'length(2)')).toEqual([5, 5, 5, 1]);
    expect(await resultsOf('int', 'max(v)', [1, 9, 5, 2, 3], 'sort(2, v)')).toEqual([1, 9, 9, 5, 3]);
  });

  it('min forgets a session that has closed', async () => {
    const run = await openQuery('k string, v int', '#window.session(100, k) select min(v) as low', 'expired');
    run.send(['a', 3]);
    run.send(['b', 1]);
    run.clock.advanceTo(50);
    run.send(['a', 2]);
    run.clock.advanceTo(100);
    expect(run.rows).toEqual([[2]]);
  });

  it('unionSet drops a member that has left', async () => {
    const sets = await resultsOf('int', 'unionSet(createSet(v))', [1, 1, 2, 3], 'length(2)');
    expect(sets.map((set) => [...set])).toEqual([[1], [1], [1, 2], [2, 3]]);
  });

  it('minForever and maxForever outlive a batch', async () => {
    expect(await resultsOf('int', 'maxForever(v) - minForever(v)', [1, 9, 4, 5], 'lengthBatch(2)')).toEqual([8, 8]);
  });

  it('and, or and unionSet skip null', async () => {
    expect(await resultsOf('bool', 'and(v) and or(v)', [true, null])).toEqual([true, true]);
    expect(await resultsOf('object', 'sizeOfSet(unionSet(v))', [new Set([1]), null])).toEqual([1, 1]);
  });
});

describe('values', () => {
  it.each([
    ['int', 2 ** 31 - 1],
    ['long', 2n ** 63n - 1n],
  ])('%s arithmetic does not wrap round', async (type, greatest) => {
    const run = await openQuery(`v ${type}`, ' select v + 1 as r');
    sendEach(run, [greatest, 1]);
    expect([run.rows, run.errors.length]).toEqual([[[2]], 1]);
  });

  it('convert gives null for what does not fit', async () => {
    expect(await resultsOf('double', "convert(v, 'int')", [3e9, NaN])).toEqual([null, null]);
    expect(await resultsOf('long', "convert(v, 'int')", [2 ** 32 + 2])).toEqual([null]);
  });

  it('maximum and minimum are right for negatives, nulls and big longs', async () => {
    expect(await resultsOf('double', 'maximum(v, -5.0)', [-2])).toEqual([-2]);
    expect(await resultsOf('int', 'minimum(v, v)', [null])).toEqual([null]);
    expect(await resultsOf('long', 'maximum(v, 9007199254740992L)', [2n ** 53n + 1n])).toEqual([2n ** 53n + 1n]);
  });

  it('a wrong cast fails at the cast, and arithmetic on a string is refused', async () => {
    await expect(resultsOf('object', "cast(v, 'int')", ['seven'])).rejects.toThrow('cannot cast');
    await expect(openQuery('v int', " select 'a' * 2 as r")).rejects.toMatchObject({ name: 'CompileError' });
  });

  it('keys compare by value', async () => {
    const grouped = await openQuery('v string', ' select count() as n group by v');
    sendEach(grouped, [null, 'null']);
    expect(grouped.rows.flat()).toEqual([1, 1]);
    expect(await resultsOf('string', 'v', [null, null, 'null'], 'frequent(1, v)')).toEqual([null, null]);
  });

  it('frequent without a key looks at the whole event', async () => {
    const run = await openQuery('a int, b int', '#window.frequent(1) select a');
    run.send([1, 1]);
    run.send([1, 1]);
    run.send([1, 2]);
    expect(run.rows.flat()).toEqual([1, 1]);
  });
});

describe('chunks', () => {
  it('having sees only the final row of a batch', async () => {
    const run = await openQuery('v int', '#window.lengthBatch(2) select sum(v) as total having total < 5');
    sendEach(run, [3, 4, 1, 2]);
    expect(run.rows).toEqual([[3]]);
  });

  it('an error costs one query one event', async () => {
    const run = await open(`define stream S (v int);
      from S select v * v as r insert into Out;
      from S select v as r insert into Out;`);
    run.sendChunk([[2], [100_000], [3]]);
    expect([run.rows.flat(), run.errors.length]).toEqual([[4, 9, 2, 100_000, 3], 1]);
  });

  it('a filter after a batch window lets the reset pass', async () => {
    expect(await resultsOf('int', 'sum(v)', [5, 0, 7, 0], 'lengthBatch(2)[v > 0]')).toEqual([5, 7]);
  });

  it('batch(n) never counts below zero', async () => {
    const run = await openQuery('v int', '#window.batch(2) select count() as n', 'expired');
    run.sendChunk([[1], [2], [3]]);
    run.send([4]);
    expect(run.rows).toEqual([[0]]);
  });

  it('limit counts expired rows', async () => {
    const run = await openQuery('v int', '#window.lengthBatch(2) select v limit 1', 'expired');
    sendEach(run, [1, 2, 3, 4]);
    expect(run.rows).toEqual([[1]]);
  });
});

describe('rate limits', () => {
  it('first every 1 events passes every row', async () => {
    const run = await openQuery('v int', ' select v output first every 1 events');
    sendEach(run, [1, 2, 3]);
    expect(run.rows.flat()).toEqual([1, 2, 3]);
  });

  it('first does not count resets', async () => {
    const run = await openQuery('v int', '#window.lengthBatch(1) select v output first every 2 events');
    sendEach(run, [1, 2, 3, 4]);
    expect(run.rows.flat()).toEqual([1, 3]);
  });

  it.each([
    ['length(2) select sum(v) as total', [[7]]],
    [
      'length(2) select sum(v) as total, v',
      [
        [7, 3],
        [7, 4],
      ],
    ],
    [
      'lengthBatch(2) select v, count() as n group by v',
      [
        [3, 1],
        [4, 1],
      ],
    ],
  ])('a snapshot of %s follows the window', async (query, expected) => {
    const run = await openQuery('v int', `#window.${query} output snapshot every 1 sec`, 'all');
    sendEach(run, [1, 2, 3, 4]);
    run.clock.advanceTo(1000);
    expect(run.rows).toEqual(expected);
  });
});

describe('windows', () => {
  it('delay takes a chunk of several events', async () => {
    const run = await openQuery('v int', '#window.delay(100)');
    run.sendChunk([[1], [2]]);
    run.clock.advanceTo(100);
    expect(run.rows.flat()).toEqual([1, 2]);
  });

  it.each(['session(500)', 'lossyFrequent(0.5)'])('%s is accepted', async (window) => {
    expect(await resultsOf('int', 'v', [1], window)).toEqual([1]);
  });

  it("a session's latency ends on time", async () => {
    const run = await openQuery('k string', '#window.session(100, k, 30) select currentTimeMillis() as at', 'expired');
    run.send(['a']);
    run.clock.advanceTo(1000);
    expect(run.rows).toEqual([[130]]);
  });
});
