import { ValueError } from '../../sdk/index.js';

/** V8 aborts the process when an array grows much past this, however large the heap is. */
export const MAX_LENGTH = 100_000_000;

/** For the state of an aggregate that keeps every value, before it takes `count` more. */
export function requireRoom(values: readonly unknown[], count: number): void {
  if (values.length + count > MAX_LENGTH) throw new ValueError(`a group can keep at most ${MAX_LENGTH} values`);
}
