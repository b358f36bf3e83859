import { describe, expect, it } from 'vitest';
import { start } from '../support/running.js';

const totals = (annotation, type = 'long') =>
  start(`define stream S (at ${type}, v int);
    ${annotation} define aggregation G from S select sum(v) as total aggregate by at every sec, min, month;`);

const DAY = 86_400_000;
const read = (run, unit) => run.query(`from G within '1970-**-** **:**:**' per '${unit}'`);

describe('an incremental aggregation', () => {
  it.each([
    ['', [0, 60_000, 200_000], [0, 60_000, 180_000]],
    ["@purge(enable='true')", [200_000], [0, 60_000, 180_000]],
    ["@purge(enable='true', @retentionPeriod(sec='all', min='2 min'))", [0, 60_000, 200_000], [60_000, 180_000]],
  ])('with "%s" keeps its rows for as long as that says', async (annotation, seconds, minutes) => {
    const run = await totals(annotation);
    for (const time of [0, 60_000, 200_000]) run.at(time).send('S', [time, 1]);
    expect(read(run, 'sec').map(([start]) => start)).toEqual(seconds);
    expect(read(run, 'min').map(([start]) => start)).toEqual(minutes);
    expect(read(run, 'month')).toEqual([[0, 3]]);
  });

  it.each([
    ['timestamp', [new Date(31 * DAY - 1), new Date(31 * DAY), null]],
    ['string', ['1970-02-01 05:29:59 +05:30', '1970-02-01 00:00:00', '1970-02-30 00:00:00']],
    ['long', [31 * DAY - 1, 31 * DAY, 2n ** 62n]],
  ])('takes a %s as the time, and makes an error record of one that is none', async (type, times) => {
    const run = (await totals('', type)).send('S', ...times.map((time, index) => [time, index + 1]));
    expect(read(run, 'month').flat()).toEqual([0, 1, 31 * DAY, 2]);
    expect(run.errors).toMatchObject([{ message: expect.stringContaining('is not a time'), input: { v: 3 } }]);
  });
});
