import { describeValue, ValueError } from '../sdk/index.js';
import { GRANULARITIES, type Granularity } from './app.js';

const FIXED_LENGTHS = { second: 1000, minute: 60_000, hour: 3_600_000, day: 86_400_000 };

/** The start of the UTC second, minute and so on that holds `time`, or of the one `later` units after it. */
export function startOf(unit: Granularity, time: number, later = 0): number {
  if (unit !== 'month' && unit !== 'year')
    return (Math.floor(time / FIXED_LENGTHS[unit]) + later) * FIXED_LENGTHS[unit];
  const date = new Date(startOf('day', time));
  return unit === 'month'
    ? date.setUTCMonth(date.getUTCMonth() + later, 1)
    : date.setUTCFullYear(date.getUTCFullYear() + later, 0, 1);
}

const TIME_TEXT = /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d(?:\.\d{1,3})?) ?(Z|[+-]\d\d:\d\d)?$/;
const LATEST_TIME = 8e15;

/** Epoch milliseconds from a long, or from `yyyy-MM-dd HH:mm:ss` with an optional offset. */
export function readTime(value: unknown): number {
  if (typeof value === 'number' && Math.abs(value) <= LATEST_TIME) return value;
  const [, day, clock, zone = 'Z'] = (typeof value === 'string' && TIME_TEXT.exec(value.trim())) || [];
  const time = Date.parse(`${day}T${clock}${zone}`);
  // Date.parse rolls 30 February over into March.
  if (!Number.isNaN(time) && new Date(`${day}T00:00Z`).toISOString().startsWith(`${day}`)) return time;
  throw new ValueError(
    `${describeValue(value)} is not a time: write epoch milliseconds, or 'yyyy-MM-dd HH:mm:ss' with an optional offset such as +05:30`,
  );
}

/** The times from `start` up to but not including `end`, from two bounds or one pattern such as `2026-01-** **:**:**`. */
export function readPeriod(bounds: readonly unknown[]): { readonly start: number; readonly end: number } {
  const readBound = (bound: unknown): number =>
    typeof bound === 'bigint' || typeof bound === 'number' ? Number(bound) : readTime(bound);
  if (bounds.length === 2) return { start: readBound(bounds[0]), end: readBound(bounds[1]) };

  const [pattern] = bounds;
  const [, fields = '', zone = ''] =
    /^(\d{4}(?:[-: ](?:\d\d|\*\*)){5}) ?([+-]\d\d:\d\d)?$/.exec(String(pattern).trim()) ?? [];
  const unit = GRANULARITIES[fields.split('**').length - 1];
  if (!fields || !unit || /\*.*\d/.test(fields)) {
    throw new ValueError(
      `${describeValue(pattern)} is not a period: write two times, or one that ends in stars, such as '2026-01-** **:**:**'`,
    );
  }
  const first = fields.replaceAll('-**', '-01').replaceAll('**', '00');
  const start = readTime(first + zone);
  const local = readTime(first);
  return { start, end: start + startOf(unit, local, 1) - local };
}
