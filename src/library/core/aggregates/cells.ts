import type { Cells, Long } from '../../../sdk/index.js';
import { sumError } from './exact-arithmetic.js';
import type { ExactSum } from './exact-sum.js';

/** A count, and two doubles whose exact sum is the total. */
export const exactSumCells: Cells<ExactSum, [Long]> = {
  width: 3,
  add(cells, at, value) {
    if (typeof value !== 'number') return false;
    const high = (cells[at + 1] as number) + value;
    const error = sumError(cells[at + 1] as number, value, high);
    const low = (cells[at + 2] as number) + error;
    if (sumError(cells[at + 2] as number, error, low) !== 0) return false;
    (cells[at] as number)++;
    cells[at + 1] = high;
    cells[at + 2] = low;
    return true;
  },
  flush(sum, cells, at) {
    sum.change(cells[at + 1] as number, 1);
    sum.change(cells[at + 2] as number, 1);
    sum.count += (cells[at] as number) - 2;
  },
};

/** A count, and a total that is a safe integer. */
export const wholeSumCells: Cells<{ count: number; add(value: Long): void }, [Long]> = {
  width: 2,
  add(cells, at, value) {
    if (typeof value !== 'number') return false;
    const total = (cells[at + 1] as number) + value;
    if (Math.abs(total) > Number.MAX_SAFE_INTEGER) return false;
    (cells[at] as number)++;
    cells[at + 1] = total;
    return true;
  },
  flush(sum, cells, at) {
    sum.add(cells[at + 1] as number);
    sum.count += (cells[at] as number) - 1;
  },
};

/** Whether there has been a number, and the best so far. `sign` is 1 for a maximum and -1 for a minimum. */
export function extremeCells(sign: number, add: (state: unknown, value: never) => void): Cells {
  return {
    width: 2,
    add(cells, at, value) {
      if (typeof value !== 'number' || Number.isNaN(value)) return false;
      if (cells[at] === 0 || sign * value > sign * (cells[at + 1] as number)) {
        cells[at] = 1;
        cells[at + 1] = value;
      }
      return true;
    },
    flush(state, cells, at) {
      if (cells[at] === 1) add(state, cells[at + 1] as never);
    },
  };
}
