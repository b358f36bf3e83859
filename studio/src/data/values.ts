// Values as the server sends them, and as Studio shows them.
import { isInteger, isSafeNumber, parse, stringify } from 'lossless-json';

/** As JSON.parse, but a long keeps all of its digits. */
export function parseExact(json: string): unknown {
  if (!/\d{16}/.test(json)) return JSON.parse(json);
  return parse(json, null, (digits) => (isInteger(digits) && !isSafeNumber(digits) ? BigInt(digits) : Number(digits)));
}

export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Text as it is, and anything else as JSON. */
export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (stringify(value) ?? '');
}

export function isNumeric(type: string): boolean {
  return /^(number|byte|short|tinyint|smallint|int|integer|bigint|long|float|double|decimal)\b/i.test(type);
}

const whole = new Intl.NumberFormat('en');
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export const formatCount = (count: number): string => whole.format(count);
export const formatCompact = (value: number): string => compact.format(value);
export const formatRate = (rate: number): string => `${compact.format(Math.round(rate * 10) / 10)}/s`;
export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

export function formatDuration(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, least]) => milliseconds >= least) ?? ['ms', 1];
  return `${Math.round(milliseconds / size)} ${unit}`;
}

export function formatAgo(time: number): string {
  const age = Date.now() - time;
  return age < 5000 ? 'just now' : `${formatDuration(age)} ago`;
}

/** In UTC, as the command line shows times. */
export function formatTime(time: number): string {
  const date = new Date(time);
  return Number.isNaN(date.getTime())
    ? String(time)
    : date
        .toISOString()
        .replace('T', ' ')
        .replace(/(\.000)?Z/, '');
}
