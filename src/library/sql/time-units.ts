import { ValueError } from '../../sdk/index.js';
import {
  addMonths,
  checkedTime,
  civilDate,
  DAY,
  epochDay,
  HOUR,
  ISO_WEEKS,
  MINUTE,
  modulo,
  weekdayOf,
  weekOf,
} from '../shared/time/index.js';

/** A unit of the UTC calendar. Times are epoch milliseconds. */
export interface Unit {
  /** Whether a date stays a date when it is moved by this unit. */
  readonly isWholeDays: boolean;
  add(time: number, amount: number): number;
  /** Numbers the units in order, so that a difference counts the boundaries between two times. */
  indexOf(time: number): number;
  startOf(index: number): number;
}

const dayOf = (time: number) => Math.floor(time / DAY);
const dateOf = (time: number) => civilDate(dayOf(time));

function fixed(length: number, origin = 0): Unit {
  return {
    isWholeDays: length >= DAY,
    add: (time, amount) => checkedTime(time + amount * length),
    indexOf: (time) => Math.floor((time - origin) / length),
    startOf: (index) => index * length + origin,
  };
}

function monthly(months: number): Unit {
  return {
    isWholeDays: true,
    add: (time, amount) => checkedTime(addMonths(time, amount * months)),
    indexOf(time) {
      const { year, month } = dateOf(time);
      return Math.floor((year * 12 + month - 1) / months);
    },
    startOf: (index) => epochDay(0, index * months + 1, 1) * DAY,
  };
}

const FIRST_MONDAY = 4 * DAY;

const UNITS: Readonly<Record<string, Unit>> = {
  year: monthly(12),
  quarter: monthly(3),
  month: monthly(1),
  week: fixed(7 * DAY, FIRST_MONDAY),
  day: fixed(DAY),
  hour: fixed(HOUR),
  minute: fixed(MINUTE),
  second: fixed(1000),
  millisecond: fixed(1),
};

export const PARTS = {
  year: (time: number) => dateOf(time).year,
  quarter: (time: number) => Math.ceil(dateOf(time).month / 3),
  month: (time: number) => dateOf(time).month,
  week: (time: number) => weekOf(dayOf(time), ISO_WEEKS).week,
  day: (time: number) => dateOf(time).day,
  hour: (time: number) => Math.floor(modulo(time, DAY) / HOUR),
  minute: (time: number) => Math.floor(modulo(time, HOUR) / MINUTE),
  second: (time: number) => Math.floor(modulo(time, MINUTE) / 1000),
  dayofweek: (time: number) => weekdayOf(dayOf(time)) % 7,
  isodow: (time: number) => weekdayOf(dayOf(time)),
  dayofyear: (time: number) => dayOf(time) - epochDay(dateOf(time).year, 1, 1) + 1,
  epoch: (time: number) => Math.floor(time / 1000),
};

/** MaxCompute's spellings, and PostgreSQL's. */
const OTHER_SPELLINGS = new Map(
  Object.entries({
    yyyy: 'year',
    mm: 'month',
    mon: 'month',
    dd: 'day',
    hh: 'hour',
    mi: 'minute',
    ss: 'second',
    dow: 'dayofweek',
    doy: 'dayofyear',
  }),
);

function lookUp<T>(table: Readonly<Record<string, T>>, text: string): T {
  const word = text.toLowerCase();
  const name = OTHER_SPELLINGS.get(word) ?? word.replace(/s$/, '');
  if (Object.hasOwn(table, name)) return table[name] as T;
  throw new ValueError(`must be one of ${Object.keys(table).join(', ')}, not "${text}"`);
}

export const unitNamed = (text: string): Unit => lookUp(UNITS, text);
export const partNamed = (text: string): ((time: number) => number) => lookUp(PARTS, text);
