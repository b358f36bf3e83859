import { describeValue, FormatError, ValueError } from '../../sdk/index.js';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];
export const DATE_NUMBERS = ['milliseconds', 'excel'] as const;
type DateNumbers = (typeof DATE_NUMBERS)[number];

/** The range of a `Date`, in milliseconds either side of 1970. */
export const LAST_TIME = 8.64e15;
const DAY = 86_400_000;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +/i;
const DATE =
  /^(?:(\d{4})(\d\d)(\d\d)|(\d{1,4}|[a-z]{3,9})([-/., ]+)(\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\d{1,4}))/i;
const TIME =
  /^(?:t|,?\s+(?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*(?:([ap])\.?m\.?)?\s*(?:z|utc|gmt)?(?:([-+])(\d\d):?([0-5]\d)?)?$/i;

/** What programs write: it follows a day such as 2026-01-31, and is read by position. */
const ISO_TIME = /[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3,9})?Z?$/y;
const ISO_DAY = 10;

/** Spreadsheets count days, of which this is 1 January 1970. */
const SERIAL_OF_EPOCH = 25_569;
const SERIAL = /^\d+(?:[.,]\d+)?$/;

/** True for a spreadsheet's number for a day from 1990 to 2049, with any time of day as its fraction. */
export function isSerial(cell: string): boolean {
  const day = Number.parseInt(cell, 10);
  return day >= 32_874 && day < 54_789 && SERIAL.test(cell);
}

/** Reads the dates of one file. Text without an offset is in UTC, so that a result never depends on the machine. */
export class DateReader {
  /** What dates such as 31/12/2026 have shown so far. */
  private seenOrder: DateOrder | undefined;
  /** Neighbouring rows nearly always share their day. */
  private lastDay = { text: '', time: 0 };

  /** @param numbers What a bare number is. With `unknown`, the first one that shows it settles it. */
  constructor(
    private readonly order: DateOrder | undefined,
    private numbers: DateNumbers | 'unknown' = 'milliseconds',
  ) {}

  /** Epoch milliseconds. */
  timestamp(cell: string): number {
    const time = /^-?\d+$/.test(cell) ? this.ofWhole(Number(cell)) : this.speltOrSerial(cell);
    if (Math.abs(time) <= LAST_TIME) return time;
    throw new ValueError(
      `expected epoch milliseconds or a date such as 2026-01-31 09:30:00, got ${describeValue(cell)}`,
    );
  }

  /** The epoch milliseconds of a midnight in UTC. */
  date(cell: string): number {
    const time = this.speltOrSerial(cell);
    if (time % DAY === 0) return time;
    throw new ValueError(`expected a date such as 2026-01-31, got ${describeValue(cell)}`);
  }

  /** The epoch milliseconds for a whole number. */
  ofWhole(number: number): number {
    if (this.numbers === 'milliseconds') return number;
    if (this.numbers === 'excel') return this.serial(String(number));
    if (!isSerial(String(number))) this.numbers = 'milliseconds';
    // Round numbers are what people type for the times of made-up events.
    else if (number % 100 !== 0)
      throw new FormatError(
        `${number} may be a spreadsheet's date or epoch milliseconds. ` +
          `Say which with --input-option date-numbers=${DATE_NUMBERS.join('|')}`,
      );
    return number;
  }

  private speltOrSerial(cell: string): number {
    if (this.numbers === 'milliseconds') return this.spelt(cell);
    const time = this.spelt(cell);
    return Number.isNaN(time) && (this.numbers === 'excel' || isSerial(cell)) ? this.serial(cell) : time;
  }

  /** Spreadsheets have a 29 February 1900, so they are a day out until day 61. */
  private serial(cell: string): number {
    const days = SERIAL.test(cell) ? Number(cell.replace(',', '.')) : Number.NaN;
    if (!(days >= 61 && days < 2_958_466))
      throw new ValueError(`expected a date or a spreadsheet's number for one, got ${describeValue(cell)}`);
    this.numbers = 'excel';
    return Math.round((days - SERIAL_OF_EPOCH) * DAY);
  }

  /** NaN for what is no date. */
  private spelt(cell: string): number {
    const { text: day, time: midnight } = this.lastDay;
    if (day.length === ISO_DAY && cell.startsWith(day)) {
      ISO_TIME.lastIndex = ISO_DAY;
      if (ISO_TIME.test(cell)) return midnight + isoTimeOfDay(cell);
    }
    const text = cell.replace(WEEKDAY, '');
    const date = DATE.exec(text);
    if (!date) return Number.NaN;
    if (date[0] !== this.lastDay.text) this.lastDay = { text: date[0], time: this.midnight(date) };
    return this.lastDay.time + timeOfDay(text.slice(date[0].length));
  }

  private midnight([text, year, month, day, a = '', separator, b = '', c = '']: RegExpExecArray): number {
    if (year !== undefined) return utc(year, Number(month), day);
    if (/^\D/.test(a)) return utc(c, monthOf(a), b);
    if (a.length === 4 || this.order === 'ymd') return utc(a, monthOf(b), c);
    if (/^\D/.test(b)) return utc(c, monthOf(b), a);
    const order = this.order ?? this.orderOf(text, Number(a), Number(b), separator === '.', c);
    return order === 'dmy' ? utc(c, Number(b), a) : utc(c, Number(a), b);
  }

  private orderOf(text: string, a: number, b: number, dotted: boolean, year: string): DateOrder {
    if (year.length === 4) {
      if (a === b || Math.min(a, b) > 12 || Math.min(a, b) < 1 || Math.max(a, b) > 31) return 'dmy';
      this.seenOrder ??= b > 12 ? 'mdy' : a > 12 || dotted ? 'dmy' : undefined;
      if (this.seenOrder) return this.seenOrder;
    }
    throw new FormatError(
      `the date ${describeValue(text)} can be read in more than one order. ` +
        `Give the order with --input-option date-order=${DATE_ORDERS.join('|')}`,
    );
  }
}

/** 0 for a word that is no month. */
function monthOf(text: string): number {
  return /^\d/.test(text) ? Number(text) : MONTHS.findIndex((name) => name.startsWith(text.toLowerCase())) + 1;
}

/** As in POSIX, two digits are a year from 1969 to 2068. */
function utc(year: string, month: number, day: string | undefined): number {
  if (year.length !== 2 && year.length !== 4) return Number.NaN;
  const century = year.length === 4 ? 0 : Number(year) < 69 ? 2000 : 1900;
  const date = new Date(0);
  date.setUTCFullYear(century + Number(year), month - 1, Number(day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === Number(day) ? date.getTime() : Number.NaN;
}

function isoTimeOfDay(cell: string): number {
  const digit = (at: number): number => cell.charCodeAt(at) - 48;
  const pair = (at: number): number => 10 * digit(at) + digit(at + 1);
  return ((pair(11) * 60 + pair(14)) * 60 + pair(17)) * 1000 + (cell[19] === '.' ? 10 * pair(20) + digit(22) : 0);
}

function timeOfDay(text: string): number {
  if (text === '') return 0;
  const match = TIME.exec(text);
  if (!match) return Number.NaN;
  const [, hours, minutes, seconds = '0', fraction = '', half, sign, offsetHours = '0', offsetMinutes = '0'] = match;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return Number.NaN;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  const offset = (Number(offsetHours) * 60 + Number(offsetMinutes)) * (sign === '-' ? -1 : 1);
  const milliseconds = Number(fraction.slice(0, 3).padEnd(3, '0'));
  return ((hour * 60 + Number(minutes) - offset) * 60 + Number(seconds)) * 1000 + milliseconds;
}
