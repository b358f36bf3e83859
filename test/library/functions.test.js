import { ManualClock } from 'millrace';
import { Decimal } from 'millrace/sdk';
import { describe, expect, it } from 'vitest';
import { openQuery, resultsOf } from './queries.js';

describe('convert', () => {
  it.each([
    ['string', 'int', ['+3', '-0', ' 8', '2.5', '2147483648'], [3, 0, null, null, null]],
    ['string', 'long', ['9007199254740993', '9223372036854775808'], [9007199254740993n, null]],
    ['string', 'double', [' 1e3 ', '.5f', '-Infinity', '0x10', '', 'd'], [1000, 0.5, -Infinity, null, null, null]],
    ['string', 'decimal', ['0.10', 'NaN'], [new Decimal('0.1'), null]],
    ['string', 'timestamp', ['1970-01-01 00:00:01', '1970-01-01T01:00+01:00'], [new Date(1000), new Date(0)]],
    ['string', 'date', ['1970-01-02T23:00:00Z', '2026-02-30', 'May 5'], [new Date(86_400_000), null, null]],
    ['string', 'bytes', ['é'], [new Uint8Array([0xc3, 0xa9])]],
    ['double', 'long', [-0.5, 2 ** 60, -(2 ** 63), 2 ** 63], [0, 2n ** 60n, -(2n ** 63n), null]],
    ['double', 'byte', [127.9, 128], [127, null]],
    ['float', 'decimal', [0.1, Infinity], [new Decimal('0.1'), null]],
    ['decimal', 'long', [new Decimal('-9007199254740993.9')], [-9007199254740993n]],
    ['bool', 'decimal', [true], [new Decimal(1)]],
    ['long', 'timestamp', [5, 2n ** 60n], [new Date(5), null]],
    ['timestamp', 'long', [new Date(5)], [5]],
    ['object', 'int', [5], [null]],
  ])('from %s to %s', async (from, to, values, expected) => {
    expect(await resultsOf(from, `convert(v, '${to}')`, values)).toEqual(expected);
  });

  it('refuses types that have nothing in common', async () => {
    await expect(resultsOf('bool', "convert(v, 'date')", [])).rejects.toThrow('cannot be converted to date');
  });
});

describe('cast', () => {
  it('takes a number in an object to any type that holds it', async () => {
    const run = await openQuery('v object', " select cast(v, 'short') as r");
    for (const value of [7, 7.5, 40_000, '7', null]) run.send([value]);
    expect(run.rows.flat()).toEqual([7, null]);
    expect(run.errors).toEqual(['7.5', '40000', '"7"'].map((text) => expect.stringContaining(`cannot cast ${text}`)));
  });

  it('names the types that it knows', async () => {
    await expect(resultsOf('int', "cast(v, 'number')", [])).rejects.toThrow('must be one of bool, byte');
  });
});

describe('a choice between values', () => {
  it.each([
    ['long', 'coalesce(v, 0.5)', [9007199254740993n, null], [9007199254740992, 0.5]],
    ['int', 'default(v, 0.5f)', [16777217], [16777216]],
    ['decimal', 'maximum(v, 2)', [new Decimal(1), new Decimal('2.5')], [new Decimal(2), new Decimal('2.5')]],
    ['int', 'minimum(9, v, 7, 8)', [null, 1], [7, 1]],
    ['int', 'ifThenElse(v > 0, v, null)', [1, 0], [1, null]],
  ])('over a %s, %s has the widest type', async (type, expression, values, expected) => {
    expect(await resultsOf(type, expression, values)).toEqual(expected);
  });

  it('evaluates only the branch that it takes', async () => {
    expect(await resultsOf('int', 'ifThenElse(v > 9, 0, v * v)', [2 ** 30, 3])).toEqual([0, 9]);
  });

  it.each([
    ["coalesce(v, 'none')", 'must be int'],
    ["maximum('a', 'b')", 'must be a number'],
  ])('refuses %s', async (expression, message) => {
    await expect(resultsOf('int', expression, [])).rejects.toThrow(message);
  });
});

it("tells the event's time from the clock's", async () => {
  const select = ' select eventTimestamp() as stamped, currentTimeMillis() as now';
  const run = await openQuery('v int', select, 'current', { clock: new ManualClock(500) });
  run.send([1], 20);
  expect(run.rows).toEqual([[20, 500]]);
});

it('makes a new UUID for each event', async () => {
  const [first, second] = await resultsOf('int', 'UUID()', [1, 1]);
  expect(first).toMatch(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
  expect(second).not.toBe(first);
});

describe('#log', () => {
  it.each([
    ['', [['info', '{v=2.0}']]],
    ["'seen'", [['info', 'seen {v=2.0}']]],
    ["'FATAL', 'seen', false", [['error', 'seen']]],
    ["'off', 'seen'", []],
  ])('(%s)', async (args, expected) => {
    const lines = [];
    const levels = ['debug', 'info', 'warn', 'error'];
    const logger = Object.fromEntries(levels.map((level) => [level, (line) => lines.push([level, line])]));
    const run = await openQuery('v double', `#log(${args})`, 'current', { logger });
    run.send([2]);
    expect(lines).toEqual(expected.map(([level, text]) => [level, expect.stringContaining(text)]));
    expect(run.rows).toEqual([[2]]);
  });

  it('refuses an unknown priority', async () => {
    await expect(openQuery('v int', "#log('loud', 'seen')")).rejects.toThrow('priority must be one of');
  });
});
