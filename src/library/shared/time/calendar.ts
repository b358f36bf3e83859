/** The Gregorian calendar, for all years. A "local" time is what a zone's clocks show, counted like epoch time. */

export const MINUTE = 60_000;
export const HOUR = 3_600_000;
export const DAY = 86_400_000;
/** The range of a JavaScript `Date`, less a margin for offsets. */
export const LATEST_TIME = 8.64e15 - 2 * DAY;

export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ');
/** Monday first. */
export const WEEKDAY_NAMES = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

export interface CivilDate {
  readonly year: number;
  /** 1 to 12. */
  readonly month: number;
  readonly day: number;
}

/** The day that starts a week (Monday is 1), and how many days of a year or month its first week must hold. */
export interface WeekRule {
  readonly firstDay: number;
  readonly minimalDays: number;
}

export const US_WEEKS: WeekRule = { firstDay: 7, minimalDays: 1 };
export const ISO_WEEKS: WeekRule = { firstDay: 1, minimalDays: 4 };

/** From 1 March of the year 0 to the epoch. Counting years from March puts the leap day last. */
const DAYS_BEFORE_EPOCH = 719_468;

export function modulo(value: number, divisor: number): number {
  return value - Math.floor(value / divisor) * divisor;
}

function daysBeforeMarch(year: number): number {
  return 365 * year + Math.floor(year / 4) - Math.floor(year / 100) + Math.floor(year / 400) - DAYS_BEFORE_EPOCH;
}

/** Days since 1970-01-01. A month or day out of range carries over. */
export function epochDay(year: number, month: number, day: number): number {
  const sinceMarch = modulo(month - 3, 12);
  return daysBeforeMarch(year + Math.floor((month - 3) / 12)) + Math.floor((153 * sinceMarch + 2) / 5) + day - 1;
}

export function civilDate(days: number): CivilDate {
  let year = Math.floor((days + DAYS_BEFORE_EPOCH + 2) / 365.2425);
  if (daysBeforeMarch(year) > days) year--;
  const inYear = days - daysBeforeMarch(year);
  const sinceMarch = Math.floor((5 * inYear + 2) / 153);
  const day = inYear - Math.floor((153 * sinceMarch + 2) / 5) + 1;
  return sinceMarch < 10 ? { year, month: sinceMarch + 3, day } : { year: year + 1, month: sinceMarch - 9, day };
}

export function daysInMonth(year: number, month: number): number {
  return epochDay(year, month + 1, 1) - epochDay(year, month, 1);
}

/** Monday is 1 and Sunday 7. */
export function weekdayOf(days: number): number {
  return modulo(days + 3, 7) + 1;
}

/** The day on which week 1 starts, of the year or month that starts on the day `first`. */
export function firstWeekStart(first: number, rule: WeekRule): number {
  const lastNeeded = first + rule.minimalDays - 1;
  return lastNeeded - modulo(weekdayOf(lastNeeded) - rule.firstDay, 7);
}

/** The week that holds a day, and the year that this week belongs to. */
export function weekOf(days: number, rule: WeekRule): { readonly year: number; readonly week: number } {
  const weekStart = days - modulo(weekdayOf(days) - rule.firstDay, 7);
  const { year } = civilDate(weekStart + 7 - rule.minimalDays);
  return { year, week: (weekStart - firstWeekStart(epochDay(year, 1, 1), rule)) / 7 + 1 };
}

/** Moves a local time by whole months. A day that the new month lacks becomes its last. */
export function addMonths(local: number, months: number): number {
  const { year, month, day } = civilDate(Math.floor(local / DAY));
  return epochDay(year, month + months, Math.min(day, daysInMonth(year, month + months))) * DAY + modulo(local, DAY);
}
