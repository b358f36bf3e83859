import type { Batch } from '../../plan/relational/table-source.js';
import { Decimal } from '../../sdk/index.js';

const LEAST_SPILLED = 2 ** 16;
const SAMPLES = 8;
const MAX_DEPTH = 6;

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
    const [first] = value;
    return 200 + value.size * (24 + sizeOf(first, depth + 1));
  }
  return Object.values(value).reduce((sum: number, member) => sum + sizeOf(member, depth + 1), 32);
}

export function sizeOfAll(values: ArrayLike<unknown>, length: number, depth = 0): number {
  const samples = Math.min(SAMPLES, length);
  let sum = 0;
  for (let sample = 0; sample < samples; sample++)
    sum += sizeOf(values[Math.floor((sample * length) / samples)], depth);
  return samples > 0 ? (sum * length) / samples : 0;
}

export function sizeOfBatch({ length, columns }: Batch): number {
  return columns.reduce((sum, values) => sum + sizeOfAll(values, length), 200);
}
