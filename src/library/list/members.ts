import { keyOf } from '../../sdk/index.js';

const LONGEST_SCAN = 8;

/** A test for the members of a list, which is quick enough to run on all of another. */
export function memberOf(list: readonly unknown[]): (value: unknown) => boolean {
  const keys = list.map(keyOf);
  if (keys.length <= LONGEST_SCAN) return (value) => keys.includes(keyOf(value));
  const set = new Set(keys);
  return (value) => set.has(keyOf(value));
}
