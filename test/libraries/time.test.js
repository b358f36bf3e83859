import fc from 'fast-check';
import { expression, ManualClock, pipeline } from 'millrace';
import { describe, expect, it } from 'vitest';
import { openQuery } from '../library/queries.js';
import { evaluate } from './support.js';

const parse = async (s, p) => new Date(await evaluate('time:timestampInMilliseconds(s, p)', { s, p })).toISOString();

describe('date patterns', () => {
  it.each([
    [2026, 1960],
    [2050, 2060],
  ])('read the year 60 by a clock in %i as %i', async (now, year) => {
    const clock = new ManualClock(Date.UTC(now, 0));
    const run = await openQuery('s string', " select time:extract('year', s, 'd/M/yy') as y", 'current', { clock });
    run.send(['1/7/60']);
    const rule = await expression(`\${time:extractDateFromString('1/7/60', 'd/M/yy')}`, { clock });
    const flow = await pipeline('stages: [{ convert: [{ fields: /d, to: datetime, format: d/M/yy }] }]', { clock });
    const years = [run.rows[0][0], rule.evaluate({}).getUTCFullYear()];
    flow.on(({ d }) => years.push(d.getUTCFullYear()));
    flow.send({ d: '1/7/60' });
    expect(years).toEqual([year, year, year]);
  });

  it('agree with Date over thousands of years, in both directions', async () => {
    const pattern = `"yyyy-MM-dd'T'HH:mm:ss.SSSX"`;
    const text = `time:dateFormat(t, ${pattern})`;
    const columns = `${text} as a, time:timestampInMilliseconds(${text}, ${pattern}) as b, time:dateFormat(t, 'u') as c`;
    const run = await openQuery('t long', ` select ${columns}`);
    const property = fc.property(fc.integer({ min: -6e13, max: 2.5e14 }), (time) => {
      run.send([time]);
      expect(run.rows.pop()).toEqual([new Date(time).toISOString(), time, String(new Date(time).getUTCDay() || 7)]);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it.each([
    ['20240229 and more', 'yyyyMMdd', '2024-02-29T00:00'],
    ['5 SEPT', 'd MMM', '1970-09-05T00:00'],
    ['2025-01-1', 'YYYY-ww-u', '2024-12-30T00:00'],
    ['2024 03 2 Friday', 'yyyy MM F E', '2024-03-08T00:00'],
    ['12:15 am', 'h:mm a', '1970-01-01T00:15'],
    ['09:00 PDT', 'HH:mm z', '1970-01-01T16:00'],
    ['09:00 GMT+05:30', 'HH:mm Z', '1970-01-01T03:30'],
  ])('read %j as %j', async (text, pattern, expected) => {
    expect(await parse(text, pattern)).toBe(`${expected}:00.000Z`);
  });

  it('say where a text or a pattern is wrong', async () => {
    await expect(parse('2024/01', 'yyyy-MM')).rejects.toThrow('they part at index 4');
    await expect(evaluate("time:dateFormat(0L, 'yyyyT')")).rejects.toThrow("put text in quotes, as in 'T'");
    await expect(evaluate("time:dateFormat(9000000000000000L, 'y')")).rejects.toThrow('270,000 years');
  });
});

describe('zones', () => {
  const convert = (s, from, to, p = 'yyyy-MM-dd HH:mm') =>
    evaluate('time:timezoneConvert(s, p, target, source)', { s, p, target: to, source: from });

  it.each([
    ['2025-03-09 02:30', 'PST', 'UTC', '2025-03-09 10:30'],
    ['2025-11-02 01:30', 'America/Los_Angeles', 'UTC', '2025-11-02 08:30'],
    ['2025-10-04 15:29', 'UTC', 'Australia/Lord_Howe', '2025-10-05 01:59'],
    ['2025-10-04 15:30', 'UTC', 'Australia/Lord_Howe', '2025-10-05 02:30'],
    ['2011-12-30 12:00', 'Pacific/Apia', 'Pacific/Apia', '2011-12-31 12:00'],
    ['2025-07-01 00:00', 'EST', '+05:45', '2025-07-01 10:45'],
  ])('%s in %s, seen from %s', async (text, from, to, expected) => {
    expect(await convert(text, from, to)).toBe(expected);
  });

  it('keeps digits finer than a millisecond', async () => {
    const pattern = 'uuuu-MM-dd HH:mm:ss.SSSSSS';
    expect(await convert('2025-01-01 00:00:00.123456', 'UTC', 'IST', pattern)).toBe('2025-01-01 05:30:00.123456');
  });

  it('is strict', async () => {
    await expect(convert('2025-1-01 00:00', 'UTC', 'UTC')).rejects.toThrow('does not fit');
    await expect(convert('2025-01-01 00:00', 'UTC', 'Mars/Base')).rejects.toThrow('not a time zone');
    await expect(convert('2025-01-01', 'UTC', 'UTC', 'yyyy-MM-dd')).rejects.toThrow('needs a year, a day and an hour');
  });
});

describe('where Siddhi is wrong', () => {
  it('a field out of range is an error', async () => {
    await expect(parse('2023-02-29', 'yyyy-MM-dd')).rejects.toThrow('the day must be from 1 to 28');
    await expect(parse('24:00', 'HH:mm')).rejects.toThrow('the hour must be from 0 to 23');
  });

  it('S after a point or comma is a fraction', async () => {
    expect(await parse('01.5', 'ss.SSS')).toBe('1970-01-01T00:00:01.500Z');
    expect(await parse('01,123456', 'ss,S')).toBe('1970-01-01T00:00:01.123Z');
    expect(await parse('01 5', 'ss S')).toBe('1970-01-01T00:00:01.005Z');
  });

  it('date needs no pattern, a unit has any case, and null gives null', async () => {
    expect(await evaluate("time:date('2024-02-29 12:00:00.000')")).toBe('2024-02-29');
    expect(await evaluate("time:dateAdd(0L, 1, 'day')")).toBe('86400000');
    expect(await evaluate('time:timestampInMilliseconds(s)', { s: null })).toBe(null);
  });

  it.each(["time:dateAdd(t, 1, 'fortnight')", "time:extract(t, 'era')"])('%s is refused', async (call) => {
    await expect(openQuery('t long', ` select ${call} as r`)).rejects.toThrow('unit must be one of YEAR');
  });
});
