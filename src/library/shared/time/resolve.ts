import { ValueError } from '../../../sdk/index.js';
import {
  civilDate,
  DAY,
  daysInMonth,
  epochDay,
  firstWeekStart,
  HOUR,
  MINUTE,
  modulo,
  US_WEEKS,
  weekdayOf,
  weekOf,
} from './calendar.js';
import { type Reading, SLOT } from './parse.js';

const LATEST_YEAR = 270_000;

function within(value: number, least: number, greatest: number, what: string): number {
  if (value < least || value > greatest) throw new ValueError(`the ${what} must be from ${least} to ${greatest}`);
  return value;
}

/** The local time that a reading's fields name. A two-digit year is the first such from `firstYear` on. */
export function localTimeOf(reading: Reading, firstYear: number): number {
  return dayOf(reading, firstYear) * DAY + clockOf(reading);
}

function dayOf({ values, shortYear }: Reading, firstYear: number): number {
  let year = values[SLOT.year] ?? values[SLOT.yearOfEra] ?? values[SLOT.weekYear] ?? 1970;
  if (shortYear) year = firstYear + modulo(year - firstYear, 100);
  within(year, 0, LATEST_YEAR, 'year');
  if (values[SLOT.era] === 1) year = 1 - year;
  const month = within(values[SLOT.month] ?? 1, 1, 12, 'month');
  const day = values[SLOT.day];
  if (day !== undefined)
    return epochDay(year, month, within(day, 1, day > 28 || day < 1 ? daysInMonth(year, month) : 28, 'day'));
  const dayOfYear = values[SLOT.dayOfYear];
  if (dayOfYear === undefined) return dayByWeeks(values, year, month);
  return epochDay(year, 1, within(dayOfYear, 1, 337 + daysInMonth(year, 2), 'day of the year'));
}

function dayByWeeks(values: Reading['values'], year: number, month: number): number {
  const first = epochDay(year, month, 1);
  const weekday = within(values[SLOT.weekday] ?? US_WEEKS.firstDay, 1, 7, 'weekday');
  const weekdayFrom = (start: number, week: number): number =>
    start + 7 * (week - 1) + modulo(weekday - weekdayOf(start), 7);
  const week = values[SLOT.week];
  if (week !== undefined) {
    const lastWeek = weekOf(firstWeekStart(epochDay(year + 1, 1, 1), US_WEEKS) - 1, US_WEEKS).week;
    return weekdayFrom(firstWeekStart(epochDay(year, 1, 1), US_WEEKS), within(week, 1, lastWeek, 'week'));
  }
  const weekOfMonth = values[SLOT.weekOfMonth];
  if (weekOfMonth !== undefined) {
    return weekdayFrom(firstWeekStart(first, US_WEEKS), within(weekOfMonth, 1, 6, 'week of the month'));
  }
  if (values[SLOT.weekdayInMonth] === undefined && values[SLOT.weekday] === undefined) return first;
  const days = weekdayFrom(first, within(values[SLOT.weekdayInMonth] ?? 1, 1, 5, 'count of the weekday'));
  if (civilDate(days).month !== month) throw new ValueError('the month has only four such weekdays');
  return days;
}

function clockOf({ values }: Reading): number {
  const nanos = within(values[SLOT.nanosecond] ?? 0, 0, 999_999_999, 'nanosecond');
  return (
    hourOf(values) * HOUR +
    within(values[SLOT.minute] ?? 0, 0, 59, 'minute') * MINUTE +
    within(values[SLOT.second] ?? 0, 0, 59, 'second') * 1000 +
    within(values[SLOT.millisecond] ?? Math.floor(nanos / 1e6), 0, 999, 'millisecond')
  );
}

function hourOf(values: Reading['values']): number {
  const hour = values[SLOT.hour];
  if (hour !== undefined) return within(hour, 0, 23, 'hour');
  const hourFrom1 = values[SLOT.hourFrom1];
  if (hourFrom1 !== undefined) return within(hourFrom1, 1, 24, 'hour') % 24;
  const inHalf =
    values[SLOT.halfDayHour] ?? within(values[SLOT.halfDayHourFrom1] ?? 12, 1, 12, 'hour ("h"; "H" counts to 23)') % 12;
  return within(inHalf, 0, 11, 'hour') + (values[SLOT.halfDay] === 2 ? 12 : 0);
}
