import { type CallSite, scalar, ValueError } from '../../sdk/index.js';
import { prepared } from '../shared/prepared.js';
import { DAY, epochDay } from '../shared/time/index.js';
import { alsoNamed, firstType } from './family.js';
import { PARTS, partNamed, type Unit, unitNamed } from './time-units.js';

const LEAP_DAY = new Date('2024-02-29');
const LEAP_NOON = new Date('2024-02-29T12:30:45Z');

/** The unit that a call's constant argument names, or days. */
function unitOf(site: CallSite): Unit {
  return prepared(site, 'unit', unitNamed)('day');
}

/** A date stays a date, unless the unit is shorter than a day. */
function keptType(site: CallSite) {
  return site.args.some(({ type }) => type === 'date') && unitOf(site).isWholeDays ? 'date' : 'timestamp';
}

function part(name: keyof typeof PARTS, description: string, result: number) {
  const read = PARTS[name];
  const examples = [{ args: [LEAP_NOON], result }];
  return scalar({
    name,
    description,
    params: { time: 'timestamp' },
    returns: 'long',
    examples,
    call: (time) => read(time.getTime()),
  });
}

function mover(name: string, description: string, unitName: string, sign: number, result: string) {
  const unit = unitNamed(unitName);
  return scalar({
    name,
    description,
    params: { time: 'timestamp', amount: 'long' },
    returns: (site) => (firstType(site) === 'date' ? 'date' : 'timestamp'),
    examples: [{ args: [LEAP_DAY, 12], result: new Date(result) }],
    call: (time, amount) => new Date(unit.add(time.getTime(), sign * amount)),
  });
}

function truncator(site: CallSite): (time: Date) => Date {
  const unit = unitOf(site);
  return (time) => new Date(unit.startOf(unit.indexOf(time.getTime())));
}

function counter(site: CallSite): (start: Date, end: Date) => number {
  const unit = unitOf(site);
  return (start, end) => unit.indexOf(end.getTime()) - unit.indexOf(start.getTime());
}

export const dates = [
  part('year', 'The year.', 2024),
  part('quarter', 'The quarter of the year, from 1.', 1),
  part('month', 'The month, from 1.', 2),
  ...alsoNamed('weekofyear', part('week', 'The ISO week of the year.', 9)),
  ...alsoNamed('dayofmonth', part('day', 'The day of the month.', 29)),
  part('dayofweek', 'The day of the week: 0 for Sunday to 6 for Saturday.', 4),
  part('isodow', 'The day of the week: 1 for Monday to 7 for Sunday.', 4),
  part('dayofyear', 'The day of the year, from 1.', 60),
  part('hour', 'The hour, from 0 to 23.', 12),
  part('minute', 'The minute of the hour.', 30),
  part('second', 'The second of the minute.', 45),
  ...alsoNamed('unix_timestamp', part('epoch', 'Whole seconds since 1970.', 1709209845)),
  mover('date_add', 'A date or time some days later.', 'day', 1, '2024-03-12'),
  mover('date_sub', 'A date or time some days earlier.', 'day', -1, '2024-02-17'),
  mover(
    'add_months',
    'A date or time some months later. A day that the month lacks becomes its last.',
    'month',
    1,
    '2025-02-28',
  ),
  scalar({
    name: 'date_part',
    description: 'What EXTRACT calls: the year, month, hour or the like.',
    params: { unit: 'const string', time: 'timestamp' },
    returns: 'long',
    examples: [{ args: ['month', LEAP_DAY], result: 2 }],
    setup(site) {
      const partFor = prepared(site, 'unit', partNamed);
      return (unit, time) => partFor(unit)(time.getTime());
    },
  }),
  scalar({
    name: 'dateadd',
    description: 'A date or time moved by some units, as + INTERVAL does.',
    params: { time: 'timestamp', amount: 'long', unit: 'const string' },
    returns: keptType,
    examples: [{ args: [LEAP_DAY, 1, 'dd'], result: new Date('2024-03-01') }],
    setup(site) {
      const unit = unitOf(site);
      return (time, amount) => new Date(unit.add(time.getTime(), amount));
    },
  }),
  scalar({
    name: 'date_trunc',
    description: 'The start of the year, month, week or other unit that holds a time.',
    params: { unit: 'const string', time: 'timestamp' },
    returns: keptType,
    examples: [{ args: ['month', LEAP_NOON], result: new Date('2024-02-01') }],
    setup(site) {
      const truncate = truncator(site);
      return (_unit, time) => truncate(time);
    },
  }),
  scalar({
    name: 'datetrunc',
    description: 'As date_trunc, with the unit last.',
    params: { time: 'timestamp', unit: 'const string' },
    returns: keptType,
    examples: [{ args: [LEAP_NOON, 'dd'], result: LEAP_DAY }],
    setup: truncator,
  }),
  scalar({
    name: 'datediff',
    description: 'How many boundaries of days, or of another unit, lie from `start` to `end`.',
    params: { end: 'timestamp', start: 'timestamp', 'unit?': 'const string' },
    returns: 'long',
    examples: [{ args: [new Date('2024-03-01'), LEAP_NOON], result: 1 }],
    setup(site) {
      const count = counter(site);
      return (end, start) => count(start, end);
    },
  }),
  ...alsoNamed(
    'datediff',
    scalar({
      name: 'date_diff',
      description: 'How many boundaries of a unit lie from `start` to `end`.',
      params: { unit: 'const string', start: 'timestamp', end: 'timestamp' },
      returns: 'long',
      examples: [{ args: ['hour', LEAP_DAY, LEAP_NOON], result: 12 }],
      setup(site) {
        const count = counter(site);
        return (_unit, start, end) => count(start, end);
      },
    }),
  ),
  scalar({
    name: 'last_day',
    description: 'The last day of the month.',
    params: { time: 'timestamp' },
    returns: 'date',
    examples: [{ args: [new Date('2024-02-10')], result: LEAP_DAY }],
    call: (time) => new Date(epochDay(time.getUTCFullYear(), time.getUTCMonth() + 2, 0) * DAY),
  }),
  scalar({
    name: 'make_date',
    description: 'The date with a year, month and day.',
    params: { year: 'long', month: 'long', day: 'long' },
    returns: 'date',
    examples: [{ args: [2024, 2, 29], result: LEAP_DAY }],
    call(year, month, day) {
      const date = new Date(epochDay(year, month, day) * DAY);
      if (date.getUTCMonth() + 1 === month && date.getUTCDate() === day) return date;
      throw new ValueError(`there is no date ${year}-${month}-${day}`);
    },
  }),
  ...alsoNamed(
    'now getdate',
    scalar({
      name: 'current_timestamp',
      description: 'The time at which the statement began.',
      params: { now: 'supplied now' },
      returns: 'timestamp',
      call: (now) => new Date(now),
    }),
  ),
  scalar({
    name: 'current_date',
    description: 'The day, in UTC, on which the statement began.',
    params: { now: 'supplied now' },
    returns: 'date',
    call: (now) => new Date(Math.floor(now / DAY) * DAY),
  }),
];
