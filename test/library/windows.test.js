import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { check, start } from '../support/running.js';
import { openQuery, resultsOf } from './queries.js';

describe('a wrong argument is a compile error', () => {
  it.each([
    ['length(-1)', 'size must be 0 or more'],
    ['timeBatch(0)', 'duration must be 1 or more'],
    ['timeBatch(0, true)', 'duration must be 1 or more'],
    ["sort(2, v, 'up')", "must be 'asc' or 'desc'"],
    ["sort(2, 'asc')", 'must be an attribute'],
    ['sort(2, o)', 'has no order'],
    ['session(1 sec, v, 2 sec)', 'must not be longer than the gap'],
    ['frequent(0)', 'size must be 1 or more'],
    ['lossyFrequent(1.5)', 'support must be above 0'],
    ["cron('often')", 'is not a cron expression'],
    ["expression('sum(w) < 3')", 'condition is not valid'],
    ['externalTimeBatch(v + 1, 1 sec, 0, 0, true)', 'must be a plain attribute'],
  ])('%s', async (window, message) => {
    await expect(openQuery('v long, o object', `#window.${window}`)).rejects.toThrow(message);
  });
});

describe('the end of a finite input releases what is held', () => {
  it.each([
    ['externalTimeBatch(v, 1 sec)', 'current'],
    ["cron('0 0 * * * ?')", 'current'],
    ["expressionBatch('count() < 5')", 'current'],
    ['delay(1 sec)', 'current'],
    ['session(1 sec)', 'expired'],
  ])('%s', async (window, events) => {
    const run = await openQuery('v long', `#window.${window}`, events);
    run.send([1]);
    run.send([2]);
    expect(run.rows).toEqual([]);
    run.finish();
    expect(run.rows.flat()).toEqual([1, 2]);
  });
});

describe('externalTimeBatch', () => {
  const openCounter = () => openQuery('ts long', '#window.externalTimeBatch(ts, 10 sec, 0, 2 sec) select count() as n');

  it('flushes the last batch when its timeout passes', async () => {
    const run = await openCounter();
    for (const ts of [1000, 9999, 10_000]) run.send([ts]);
    run.clock.advanceTo(1999);
    expect(run.rows).toEqual([[2]]);
    run.clock.advanceTo(2000);
    expect(run.rows).toEqual([[2], [1]]);
  });

  it('keeps the rhythm of its timeouts through a silence', async () => {
    const run = await openCounter();
    run.send([1]);
    run.clock.advanceTo(61_000);
    run.send([2]);
    run.clock.advanceTo(61_999);
    expect(run.rows).toEqual([[1]]);
    run.clock.advanceTo(62_000);
    expect(run.rows).toEqual([[1], [2]]);
  });

  it('makes an error record of an event with no time', async () => {
    const run = await openCounter();
    for (const ts of [1, null, 10_000]) run.send([ts]);
    expect(run.rows).toEqual([[1]]);
    expect(run.errors).toEqual([expect.stringContaining('must be a time')]);
  });

  it('reads and replaces a timestamp', async () => {
    const times = [new Date(5), new Date(1200)];
    expect(await resultsOf('timestamp', 'v', times, 'externalTimeBatch(v, 1 sec, 0, 0, true)')).toEqual([
      new Date(1000),
    ]);
  });
});

describe('cron', () => {
  it('gives a batch at each time, and expires it at the next', async () => {
    const run = await openQuery('v int', "#window.cron('0/5 * * * * ?') select sum(v) as total", 'all');
    run.send([1]);
    run.send([2]);
    run.clock.advanceTo(5000);
    run.send([4]);
    run.clock.advanceTo(14_999);
    expect(run.rows.flat()).toEqual([3, 4]);
    run.clock.advanceTo(60_000);
    expect(run.rows.flat()).toEqual([3, 4, null]);
  });

  it('holds no event for a time that will never come', async () => {
    await expect(resultsOf('int', 'v', [1], "cron('0 0 0 30 2 ?')")).rejects.toThrow('has no more times');
  });
});

describe('session', () => {
  it('puts an early event at the front, and refuses one that is too early', async () => {
    const run = await openQuery('v int', '#window.session(100)', 'expired');
    run.clock.advanceTo(1000);
    for (const time of [1000, 950, 900, 799]) run.send([time], time);
    run.clock.advanceTo(1100);
    expect(run.times).toEqual([900, 950, 1000]);
    expect(run.errors).toEqual([expect.stringContaining('too late')]);
  });

  it('lets a late event join a closed session during the latency', async () => {
    const run = await openQuery('k string', '#window.session(100, k, 50) select count() as n', 'expired');
    run.send(['a']);
    run.clock.advanceTo(120);
    run.send(['a'], 10);
    run.clock.advanceTo(159);
    expect(run.rows).toEqual([]);
    run.clock.advanceTo(160);
    expect(run.rows).toEqual([[0]]);
  });
});

it('delay orders events by their timestamps', async () => {
  const run = await openQuery('v int', '#window.delay(100)');
  for (const time of [30, 10, 20]) run.send([time], time);
  run.clock.advanceTo(200);
  expect(run.rows.flat()).toEqual([10, 20, 30]);
  expect(run.times).toEqual([110, 120, 130]);
});

it.each(['asc', 'desc'])('sort drops a null first when it is %s', async (direction) => {
  const run = await openQuery('v int', `#window.sort(1, v, '${direction}')`, 'expired');
  for (const value of [null, 1]) run.send([value]);
  expect(run.rows).toEqual([[null]]);
});

it.each([
  ['double', [-Infinity, -1, 0, 0.5, Infinity, Number.NaN]],
  ['long', [-(2n ** 60n) - 1n, -(2n ** 60n), 0, 2n ** 60n, 2n ** 60n + 1n]],
  ['string', ['', '10', '9', 'a']],
])('sort drops the %s that sorts last, and the newest of equals', (type, ascending) => {
  const places = fc.array(fc.option(fc.nat(ascending.length - 1)), { maxLength: 40, size: 'max' });
  return check(15, places, fc.nat(9), fc.constantFrom(1, -1), async (sent, size, sign) => {
    const run = await start(`define stream S (n int, v ${type});
      from S#window.sort(${size}, v, '${sign > 0 ? 'asc' : 'desc'}') select n insert expired events into Out;`);
    const order = (n) => (sent[n] === null ? ascending.length : sign * sent[n]);
    const [held, expired] = [[], []];
    for (const [n, place] of sent.entries()) {
      if (n === 20) await run.restart();
      run.send('S', [n, ascending[place] ?? null]);
      if (held.push(n) > size) expired.push(held.sort((a, b) => order(a) - order(b) || a - b).pop());
    }
    expect(run.rows.flat()).toEqual(expired);
  });
});

it.each([
  ['unique', [1, 2, 1, 3]],
  ['firstUnique', [1, 2]],
])('%s tells keys apart by all their parts', async (name, expected) => {
  const run = await openQuery('a string, b string, n int', `#window.${name}(a, b) select n`, 'all');
  run.send(['x,', 'y', 1]);
  run.send(['x', ',y', 2]);
  run.send(['x,', 'y', 3]);
  expect(run.rows.flat()).toEqual(expected);
});

describe('expression', () => {
  it('goes on without an event whose condition is wrong', async () => {
    const run = await openQuery('rule string', '#window.expression(rule) select count() as n');
    for (const rule of ['count() < 9', 'count(', null, 'count() < 9']) run.send([rule]);
    expect(run.rows.flat()).toEqual([1, 2]);
    expect(run.errors).toEqual([expect.stringContaining('not valid'), expect.stringContaining('is null')]);
  });

  it('goes on without an event that makes the condition throw', async () => {
    const run = await openQuery('v int', "#window.expression('count() <= 2 and v * v > 0') select sum(v) as total");
    for (const value of [1, 2 ** 20, 2, 2 ** 20, 4, 8]) run.send([value]);
    expect(run.rows.flat()).toEqual([1, 3, 6, 12]);
    expect(run.errors).toHaveLength(2);
  });
});

it.each([
  ['its own', '', 'A#window.delay(10)'],
  ['a named', 'define window W (a int) delay(10); from A insert into W;', 'W'],
])('a join finds the events that wait in %s delay window', async (_, definitions, side) => {
  const run = await start(`define stream A (a int); define stream B (b int); ${definitions}
    from ${side} join B select a, b insert into Out;`);
  await run.send('A', 1).at(5).send('A', 2).send('B', 7).restart();
  run.at(10).send('B', 8).at(15).send('B', 9);
  expect(run.rows).toEqual([
    [1, 7],
    [2, 7],
    [2, 8],
  ]);
});
