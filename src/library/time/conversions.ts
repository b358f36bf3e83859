import { describeValue, scalar, ValueError } from '../../sdk/index.js';
import { cached } from '../shared/cache.js';
import { prepared } from '../shared/prepared.js';
import { DAY, strictDatePattern, UTC, WEEKDAY_NAMES, weekdayOf, zoneOf } from '../shared/time/index.js';
import { DATE, patternFor } from './patterns.js';

const timestampInMilliseconds = scalar({
  name: 'time:timestampInMilliseconds',
  description: 'A date as epoch milliseconds. The pattern is `yyyy-MM-dd HH:mm:ss.SSS` unless given.',
  params: { date: 'string', 'pattern?': 'string' },
  returns: 'long',
  examples: [{ args: ['1970-01-01 01:00 +0030', 'yyyy-MM-dd HH:mm Z'], result: 1_800_000 }],
  setup(site) {
    const patternOf = patternFor(site, 'pattern');
    return (date, pattern) => patternOf(pattern).parse(date, site.clock);
  },
});

const date = scalar({
  name: 'time:date',
  description: 'The day of a date, in UTC, as `yyyy-MM-dd`. The pattern is `yyyy-MM-dd HH:mm:ss.SSS` unless given.',
  params: { date: 'string', 'pattern?': 'string' },
  returns: 'string',
  examples: [{ args: ['Dec 31, 1999', 'MMM d, yyyy'], result: '1999-12-31' }],
  setup(site) {
    const patternOf = patternFor(site, 'pattern');
    return (date, pattern) => DATE.format(patternOf(pattern).parse(date, site.clock));
  },
});

const dayOfWeek = scalar({
  name: 'time:dayOfWeek',
  description: "The English name of a date's weekday. Without a pattern, the text must start with `yyyy-MM-dd`.",
  params: { date: 'string', 'pattern?': 'string' },
  returns: 'string',
  examples: [{ args: ['2024-02-29 12:00'], result: 'Thursday' }],
  setup(site) {
    const patternOf = patternFor(site, 'pattern', DATE);
    return (date, pattern) =>
      WEEKDAY_NAMES[weekdayOf(Math.floor(patternOf(pattern).parse(date, site.clock) / DAY)) - 1];
  },
});

const formatText = scalar({
  name: 'time:dateFormat',
  description: 'Rewrites a date in the pattern `target`. `source` is `yyyy-MM-dd HH:mm:ss.SSS` unless given.',
  params: { date: 'string', target: 'string', 'source?': 'string' },
  returns: 'string',
  examples: [{ args: ['29/02/2024', 'EEE, d MMM yyyy', 'dd/MM/yyyy'], result: 'Thu, 29 Feb 2024' }],
  setup(site) {
    const [targetOf, sourceOf] = [patternFor(site, 'target'), patternFor(site, 'source')];
    return (date, target, source) => targetOf(target).format(sourceOf(source).parse(date, site.clock));
  },
});

const formatTime = scalar({
  name: 'time:dateFormat',
  description: 'Writes epoch milliseconds in the pattern `target`, in UTC.',
  params: { time: 'long', target: 'string' },
  returns: 'string',
  examples: [{ args: [86_400_000, 'yyyy-MM-dd HH:mm XXX'], result: '1970-01-02 00:00 Z' }],
  setup(site) {
    const targetOf = patternFor(site, 'target');
    return (time, target) => targetOf(target).format(time);
  },
});

const dateAndTimePattern = cached((source) => {
  const pattern = strictDatePattern(source);
  const has = (wanted: RegExp): boolean => pattern.tokens.some((token) => 'field' in token && wanted.test(token.field));
  const hasHour = has(/^hour/) || (has(/^halfDayHour/) && has(/^halfDay$/));
  if (has(/^year|^weekYear/) && has(/^day|^week$/) && hasHour) return pattern;
  throw new ValueError(`${describeValue(source)} needs a year, a day and an hour ("H", or "h" with "a")`);
});

const timezoneConvert = scalar({
  name: 'time:timezoneConvert',
  description:
    'Rewrites a time as the zone `to` shows it. `from` is UTC unless given. The pattern has the letters of ' +
    '`java.time`, and the text must fit it exactly.',
  params: { date: 'string', pattern: 'string', to: 'string', 'from?': 'string' },
  returns: 'string',
  examples: [{ args: ['2025-07-01 12:00', 'yyyy-MM-dd HH:mm', 'Asia/Kathmandu', 'PST'], result: '2025-07-02 00:45' }],
  setup(site) {
    const patternOf = prepared(site, 'pattern', dateAndTimePattern);
    const [targetZone, sourceZone] = [prepared(site, 'to', zoneOf), prepared(site, 'from', zoneOf)];
    return (date, pattern, to, from) =>
      patternOf(pattern).convert(date, site.clock, from === undefined ? UTC : sourceZone(from), targetZone(to));
  },
});

export const conversions = [timestampInMilliseconds, date, dayOfWeek, formatText, formatTime, timezoneConvert];
