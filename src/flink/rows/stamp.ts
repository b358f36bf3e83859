import { LAST_TIME } from '../../connectors/values/dates.js';

/**
 * A row's place in the order of a local run: that of the outside event or the timer that caused it. Rows are merged by
 * `time`, `order` and `tie`, and a watermark promises that all rows up to that `order` have come.
 *
 * Rows of files are counted in `order`, in steps that leave room for ticks and timers, and from so far back that they come
 * before any time. For a message of a broker, `order` is its time.
 */
export interface Stamp {
  /** What the clock shows; minus infinity where the app follows no clock. */
  time: number;
  order: number;
  /** A file's row has its file and line here, and a message its place among those of the same millisecond. */
  tie: number;
}

export const NO_TIE = -1;
export const FIRST_ORDER = -9e15;
export const NO_TIME = Number.NEGATIVE_INFINITY;
/** The time and the order of what the end of the input flushes. */
export const AT_END = Number.POSITIVE_INFINITY;

export function orderOfRow(count: number): number {
  return FIRST_ORDER + 4 * count;
}

export function orderOfTickAfter(count: number): number {
  return orderOfRow(count) + 2;
}

/** That of a timer which fires after a row or a tick of a file. Timers have the odd numbers. */
export function orderOfTimerAfter(order: number): number {
  return order < -LAST_TIME && Number.isInteger(order / 2) ? order + 1 : order;
}

/** False for a watermark that counts rows, and for the one that Flink sends as the input ends. */
export function isTime(watermark: number): boolean {
  return Math.abs(watermark) <= LAST_TIME;
}
