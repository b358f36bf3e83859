import { compareValues } from '../../sdk/index.js';
import { requireRoom } from '../shared/long-arrays.js';

/** Up to this many new values are put in their places one by one. More are sorted with the rest. */
const FEW = 16;

/** Values, of which the first `sorted` are in order. The rest are put in order when they are next needed. */
export interface Ranked {
  values: unknown[];
  sorted: number;
}

/** The first place whose value is not below this one. */
function placeOf(values: readonly unknown[], value: unknown): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareValues(values[middle], value) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function inOrder(state: Ranked): unknown[] {
  const { values, sorted } = state;
  if (values.length - sorted <= FEW)
    for (const value of values.splice(sorted)) values.splice(placeOf(values, value), 0, value);
  else if (values.every((value) => typeof value === 'number')) state.values = [...new Float64Array(values).sort()];
  else values.sort(compareValues);
  state.sorted = values.length;
  return state.values;
}

/** The callbacks of an aggregate that reads its values in order, and may be read after every row. */
export const ranking = {
  init: (): Ranked => ({ values: [], sorted: 0 }),
  add({ values }: Ranked, value: unknown) {
    requireRoom(values, 1);
    // -0 would be told from 0 by a result, but not by `remove`.
    values.push(value === 0 ? 0 : value);
  },
  remove(state: Ranked, value: unknown) {
    const values = inOrder(state);
    values.splice(placeOf(values, value), 1);
    state.sorted--;
  },
  merge({ values }: Ranked, later: Ranked) {
    requireRoom(values, later.values.length);
    for (const value of later.values) values.push(value);
  },
};
