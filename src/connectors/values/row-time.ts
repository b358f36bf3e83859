import { describeValue, ValueError } from '../../sdk/index.js';
import { type DateReader, LAST_TIME } from './dates.js';

/** What a time column holds, in epoch milliseconds. */
export function toTime(value: unknown, dates: DateReader): number {
  if (typeof value === 'number' && Number.isInteger(value) && Math.abs(value) <= LAST_TIME) return dates.ofWhole(value);
  if (value instanceof Date) return value.getTime();
  if (value === null || value === undefined) throw new ValueError('the row has no time');
  return dates.timestamp(typeof value === 'string' ? value.trim() : describeValue(value));
}
