import { ArgumentError, describeValue, type Scalar, scalar, ValueError } from '../../sdk/index.js';
import { parseJavaLong } from '../shared/numbers.js';
import { prepared } from '../shared/prepared.js';
import { checkedTime, DAY, datePattern, modulo, toInstant, type Zone, zoneOf } from '../shared/time/index.js';
import { hostZone } from './host-zone.js';

const NOON = new Date('2024-02-29T12:04:05.678Z');

const zoneOrHost = (id: string): Zone => (id === '' ? hostZone() : zoneOf(id));

function orElse<T>(fallback: T, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof ValueError) return fallback;
    throw error;
  }
}

/** `keep` gets a local time and its part since midnight. */
function trim(
  name: string,
  description: string,
  result: string,
  keep: (local: number, clock: number) => number,
): Scalar {
  return scalar({
    name: `time:${name}`,
    description,
    params: { date: 'timestamp' },
    returns: 'timestamp',
    examples: [{ args: [NOON], result: new Date(result) }],
    call(date) {
      const local = date.getTime() + hostZone().offsetAt(date.getTime());
      return new Date(toInstant(keep(local, modulo(local, DAY)), hostZone()));
    },
  });
}

const instants = [
  scalar({
    name: 'time:now',
    description: 'The current time. A stage may fix it for each record.',
    params: { now: 'supplied now' },
    returns: 'timestamp',
    call: (now) => new Date(now),
  }),
  scalar({
    name: 'time:millisecondsToDateTime',
    description: 'The date at a number of milliseconds since 1970.',
    params: { milliseconds: 'whole' },
    returns: 'timestamp',
    examples: [{ args: [NOON.getTime()], result: NOON }],
    call: (milliseconds) => new Date(checkedTime(Number(milliseconds))),
  }),
  scalar({
    name: 'time:dateTimeToMilliseconds',
    description: 'The milliseconds since 1970, or 0 for null.',
    params: { date: 'timestamp?' },
    returns: 'long',
    examples: [{ args: [NOON], result: NOON.getTime() }],
    call: (date) => date?.getTime() ?? 0,
  }),
  trim('trimDate', 'The same time of day on 1 January 1970.', '1970-01-01T12:04:05.678Z', (_, clock) => clock),
  trim('trimTime', 'The start of the same day.', '2024-02-29T00:00Z', (local, clock) => local - clock),
  scalar({
    name: 'time:timeZoneOffset',
    description: "How many milliseconds a zone is now ahead of UTC. An empty zone is the host's.",
    params: { now: 'supplied now', zone: 'string' },
    returns: 'long',
    examples: [{ args: ['Asia/Tokyo'], result: 32_400_000 }],
    setup(site) {
      const zoneFor = prepared(site, 'zone', zoneOrHost);
      return (now, zone) => zoneFor(zone).offsetAt(now);
    },
  }),
  scalar({
    name: 'time:dateTimeZoneOffset',
    description: 'How many milliseconds a zone is ahead of UTC at a date, or now if that is null.',
    params: { now: 'supplied now', date: 'timestamp?', zone: 'string' },
    returns: 'long',
    examples: [{ args: [NOON, 'America/Chicago'], result: -21_600_000 }],
    setup(site) {
      const zoneFor = prepared(site, 'zone', zoneOrHost);
      return (now, date, zone) => zoneFor(zone).offsetAt(date?.getTime() ?? now);
    },
  }),
];

const SQL_TIMESTAMP = /^(\d{4}-\d\d?-\d\d? \d\d?:\d\d?:\d\d?)(?:\.(\d{1,9}))?$/;

const texts = [
  scalar({
    name: 'time:extractStringFromDate',
    description: "A date as text, by a SimpleDateFormat pattern in the host's zone. Empty for null.",
    params: { date: 'timestamp?', pattern: 'string' },
    returns: 'string',
    examples: [{ args: [NOON, 'd MMM yyyy'], result: '29 Feb 2024' }],
    setup(site) {
      const patternOf = prepared(site, 'pattern', datePattern);
      return (date, pattern) => (date ? patternOf(pattern).format(date.getTime(), hostZone()) : '');
    },
  }),
  scalar({
    name: 'time:extractStringFromDateTZ',
    description: 'A date as text in a zone. Empty if any argument is null, empty or wrong.',
    params: { date: 'timestamp?', zone: 'string', pattern: 'string' },
    returns: 'string',
    examples: [{ args: [NOON, 'Asia/Tokyo', 'HH:mm XXX'], result: '21:04 +09:00' }],
    call: (date, zone, pattern) =>
      date ? orElse('', () => datePattern(pattern).format(date.getTime(), zoneOf(zone))) : '',
  }),
  scalar({
    name: 'time:extractLongFromDate',
    description: 'The digits of a formatted date as one number, or 0 for null.',
    params: { date: 'timestamp?', pattern: 'string' },
    returns: 'long',
    examples: [{ args: [NOON, 'yyyy-MM'], result: 202_402 }],
    setup(site) {
      const patternOf = prepared(site, 'pattern', datePattern);
      return (date, pattern) => {
        if (!date || pattern === '') return 0;
        const text = patternOf(pattern).format(date.getTime(), hostZone());
        const number = parseJavaLong(text.replace(/\D/g, ''));
        if (number !== null) return number;
        throw new ArgumentError('pattern', `gives ${describeValue(text)}, whose digits make no long`);
      };
    },
  }),
  scalar({
    name: 'time:extractDateFromString',
    description:
      "Reads a date by a SimpleDateFormat pattern, in the host's zone unless it names one. Null for no text.",
    params: { text: 'string', pattern: 'string' },
    returns: 'timestamp',
    examples: [{ args: ['2024-02-29 12:04:05.678Z', 'yyyy-MM-dd HH:mm:ss.SSSX'], result: NOON }],
    setup(site) {
      const patternOf = prepared(site, 'pattern', datePattern);
      return (text, pattern) =>
        text && pattern ? new Date(patternOf(pattern).parse(text, site.clock, hostZone(), 'later')) : null;
    },
  }),
  scalar({
    name: 'time:createDateFromStringTZ',
    description: 'Reads a date in a zone. Null if any argument is empty or wrong.',
    params: { text: 'string', zone: 'string', pattern: 'string' },
    returns: 'timestamp',
    examples: [{ args: ['2024-02-29 21:04:05.678', 'Asia/Tokyo', 'yyyy-MM-dd HH:mm:ss.SSS'], result: NOON }],
    setup:
      ({ clock }) =>
      (text, zone, pattern) =>
        text && pattern
          ? orElse(null, () => new Date(datePattern(pattern).parse(text, clock, zoneOf(zone), 'later')))
          : null,
  }),
  scalar({
    name: 'time:extractNanosecondsFromString',
    description: 'Turns `yyyy-MM-dd HH:mm:ss.f` into epoch milliseconds, then `<n>` and any further nanoseconds.',
    params: { text: 'string' },
    returns: 'string',
    examples: [{ args: ['1970-01-01 00:00:01.002000003'], result: '1002<n>3' }],
    setup:
      ({ clock }) =>
      (text) => {
        if (text === '') return '';
        const [, seconds, fraction = ''] = SQL_TIMESTAMP.exec(text.trim()) ?? [];
        if (!seconds)
          throw new ArgumentError('text', `must look like 2024-02-29 12:04:05.678, got ${describeValue(text)}`);
        const nanos = Number(fraction.padEnd(9, '0'));
        const whole = datePattern('yyyy-MM-dd HH:mm:ss').parse(seconds, clock, hostZone(), 'later');
        const time = whole + Math.floor(nanos / 1e6);
        return nanos % 1e6 === 0 ? `${time}` : `${time}<n>${nanos % 1e6}`;
      },
  }),
];

const pathParts = (
  [
    ['YYYY', 'yyyy', 'year'],
    ['YY', 'yy', 'year within its century'],
    ['MM', 'MM', 'month'],
    ['DD', 'dd', 'day of the month'],
    ['hh', 'HH', 'hour, from 00 to 23,'],
    ['mm', 'mm', 'minute'],
    ['ss', 'ss', 'second'],
    ['SSS', 'SSS', 'millisecond'],
  ] as const
).map(([name, pattern, part]) =>
  scalar({
    name,
    description: `The ${part} of the current time, as ${name.length} digits.`,
    params: { now: 'supplied now' },
    returns: 'string',
    call: (now) => datePattern(pattern).format(now, hostZone()),
  }),
);

const every = scalar({
  name: 'every',
  description: 'Rounds a part of the time down to a multiple, as in `every(15, mm())`.',
  params: { step: 'int', part: 'string' },
  returns: 'string',
  examples: [{ args: [5, '09'], result: '05' }],
  call(step, part) {
    if (step < 1) throw new ArgumentError('step', `must be 1 or more, got ${step}`);
    if (!/^\d+$/.test(part))
      throw new ArgumentError('part', `must be digits, as mm() gives, got ${describeValue(part)}`);
    return String(Number(part) - (Number(part) % step)).padStart(part.length, '0');
  },
});

export const times = [...instants, ...texts, ...pathParts, every];
