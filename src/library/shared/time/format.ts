import {
  type CivilDate,
  civilDate,
  DAY,
  epochDay,
  firstWeekStart,
  HOUR,
  MINUTE,
  MONTH_NAMES,
  US_WEEKS,
  WEEKDAY_NAMES,
  weekdayOf,
  weekOf,
} from './calendar.js';
import type { Dialect, NamedField, NumberField, Token } from './tokens.js';
import { offsetText, type Zone } from './zones.js';

/** An instant as a zone's calendar and clocks show it. */
export interface Moment extends CivilDate {
  readonly time: number;
  readonly zone: Zone;
  readonly offset: number;
  readonly days: number;
  /** Milliseconds since midnight. */
  readonly clock: number;
  /** Nanoseconds beyond the millisecond. */
  readonly nanos: number;
}

export function momentOf(time: number, zone: Zone, nanos = 0): Moment {
  const offset = zone.offsetAt(time);
  const days = Math.floor((time + offset) / DAY);
  const { year, month, day } = civilDate(days);
  return { time, zone, offset, days, year, month, day, clock: (time + offset - days * DAY) | 0, nanos };
}

const hourOf = ({ clock }: Moment): number => (clock / HOUR) | 0;

/** How to read each field off a moment. */
export const FIELD_VALUES: Readonly<Record<NumberField, (moment: Moment) => number>> = {
  era: ({ year }) => (year > 0 ? 2 : 1),
  year: ({ year }) => year,
  yearOfEra: ({ year }) => (year > 0 ? year : 1 - year),
  weekYear: ({ days }) => weekOf(days, US_WEEKS).year,
  quarter: ({ month }) => Math.ceil(month / 3),
  month: ({ month }) => month,
  week: ({ days }) => weekOf(days, US_WEEKS).week,
  weekOfMonth: ({ days, day }) => Math.floor((days - firstWeekStart(days - day + 1, US_WEEKS)) / 7) + 1,
  dayOfYear: ({ days, year }) => days - epochDay(year, 1, 0),
  day: ({ day }) => day,
  weekdayInMonth: ({ day }) => Math.ceil(day / 7),
  weekday: ({ days }) => weekdayOf(days),
  halfDay: (moment) => (hourOf(moment) < 12 ? 1 : 2),
  hour: hourOf,
  hourFrom1: (moment) => hourOf(moment) || 24,
  halfDayHour: (moment) => hourOf(moment) % 12,
  halfDayHourFrom1: (moment) => hourOf(moment) % 12 || 12,
  minute: ({ clock }) => ((clock / MINUTE) | 0) % 60,
  second: ({ clock }) => ((clock / 1000) | 0) % 60,
  millisecond: ({ clock }) => clock % 1000,
  nanosecond: ({ clock, nanos }) => (clock % 1000) * 1e6 + nanos,
};

/** The names of a field's values, from 1 on. The short form is the first three letters. */
export const NAMES: Readonly<Record<NamedField, readonly string[]>> = {
  month: MONTH_NAMES,
  weekday: WEEKDAY_NAMES,
  era: ['BC', 'AD'],
  halfDay: ['AM', 'PM'],
};

const PAIRS = Array.from({ length: 100 }, (_, value) => String(value).padStart(2, '0'));

function padded(value: number, width: number): string {
  return value < 0 ? `-${padded(-value, width)}` : String(value).padStart(width, '0');
}

export function isTwoDigitYear(field: NumberField, width: number): boolean {
  return width === 2 && (field === 'year' || field === 'yearOfEra' || field === 'weekYear');
}

export function writerFor(token: Token, dialect: Dialect): (moment: Moment) => string {
  if (token.kind === 'literal') return () => token.text;
  const { width } = token;
  switch (token.kind) {
    case 'number': {
      const read = FIELD_VALUES[token.field];
      if (isTwoDigitYear(token.field, width)) return (moment) => padded(Math.abs(read(moment)) % 100, 2);
      if (width === 2) return (moment) => PAIRS[read(moment)] ?? String(read(moment));
      return (moment) => padded(read(moment), width);
    }
    case 'name': {
      const read = FIELD_VALUES[token.field];
      const length = dialect === 'java.time' && width === 5 ? 1 : width < 4 ? 3 : undefined;
      const names = NAMES[token.field].map((name) => name.slice(0, length));
      return (moment) => names[read(moment) - 1] as string;
    }
    case 'fraction':
      return (moment) => padded(FIELD_VALUES.nanosecond(moment), 9).slice(0, width);
    case 'zoneName':
      return ({ zone, time }) => zone.nameAt(time, width >= 4);
    case 'zoneId':
      return ({ zone }) => zone.id;
    case 'offset':
      return ({ offset }) => {
        if (offset === 0 && token.zero) return token.zero;
        const text = offsetText(offset, width === 3 ? ':' : '');
        return width === 1 && (dialect === 'simple' || text.endsWith('00')) ? text.slice(0, 3) : text;
      };
  }
}
