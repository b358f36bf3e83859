import type { Batch } from '../../plan/relational/table-source.js';
import { Decimal } from '../../sdk/index.js';

const LEAST_SPILLED = 2 ** 16;
const SAMPLES = 8;
const MAX_DEPTH = 6;
const PART_BYTES = { small: 2 ** 9, large: 2 ** 17 };

/** The memory that one query's operators share. */
export class Budget {
  private used = 0;

  constructor(readonly bytes: number) {}

  /** Gives a function that an operator calls with all that it holds now. It answers false when it is time to spill. */
  account(): (bytes: number) => boolean {
    let held = 0;
    return (bytes) => {
      this.used += bytes - held;
      held = bytes;
      // Half is left for working copies and for garbage. An operator that holds little could gain nothing by spilling.
      return this.used <= this.bytes / 2 || held <= Math.max(this.bytes / 16, LEAST_SPILLED);
    };
  }
}

/** Roughly the bytes that V8 needs for a value and its slot. Collections are sampled. */
export function sizeOf(value: unknown, depth = 0): number {
  if (typeof value === 'string') return 32 + value.length * (/[^\0-\xff]/.test(value.slice(0, 32)) ? 2 : 1);
  if (typeof value === 'number') return (value | 0) === value ? 8 : 24;
  if (typeof value === 'bigint') return 32;
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return 8;
  if (value instanceof Date) return 120;
  if (Decimal.isDecimal(value)) return 160;
  if (ArrayBuffer.isView(value)) return 200 + value.byteLength;
  if (Array.isArray(value)) return 56 + sizeOfAll(value, value.length, depth + 1);
  if (value instanceof Map || value instanceof Set) {
    let [samples, bytes] = [0, 0];
    for (const entry of value) {
      bytes += sizeOf(entry, depth + 1);
      if (++samples === SAMPLES) break;
    }
    return 200 + value.size * (24 + bytes / Math.max(samples, 1));
  }
  return Object.values(value).reduce((sum: number, member) => sum + sizeOf(member, depth + 1), 32);
}

export function sizeOfAll(values: ArrayLike<unknown>, length: number, depth = 0): number {
  const samples = Math.min(SAMPLES, length);
  let sum = 0;
  // From the first to the last. Steps of an eighth could meet just one of the columns that an array interleaves.
  for (let sample = 0; sample < samples; sample++)
    sum += sizeOf(values[Math.floor((sample * (length - 1)) / Math.max(samples - 1, 1))], depth);
  return samples > 0 ? (sum * length) / samples : 0;
}

export function sizeOfBatch({ length, columns }: Batch): number {
  return columns.reduce((sum, values) => sum + sizeOfAll(values, length), 200);
}

/** An operator's own estimate of the bytes that it holds. */
export interface Holdings {
  readonly all: number;
  /** Those in parts that V8 may count as large objects. */
  readonly large: number;
  /** Those in parts too small to be growing with the rows. */
  readonly small: number;
}

export function holdingsOf<T>(parts: readonly T[], bytesOf: (part: T) => number): Holdings {
  const holdings = { all: 0, large: 0, small: 0 };
  for (const part of parts) {
    const bytes = bytesOf(part);
    holdings.all += bytes;
    if (bytes >= PART_BYTES.large) holdings.large += bytes;
    else if (bytes <= PART_BYTES.small) holdings.small += bytes;
  }
  return holdings;
}
