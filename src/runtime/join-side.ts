import { HashIndex, type Link } from './buckets.js';
import type { Instance, MemoCodec, Stateful } from './state.js';

type SavedRow = readonly [key: unknown, values: unknown[], ticket: number];

/** The rows in the window of one side of a join, by key. Each is the memo of its row there, and is saved with it. */
export class JoinSideRows extends HashIndex<unknown[]> implements Stateful {
  isEmpty(): boolean {
    return true;
  }

  save(): null {
    return null;
  }

  load(): void {}
}

export function joinSideMemo(rowsOf: (owner: Instance) => JoinSideRows): MemoCodec {
  return {
    save: ({ bucket, item, ticket }: Link<unknown[]>): SavedRow => [bucket.key, item, ticket],
    load: ([key, values, ticket]: SavedRow, owner) => rowsOf(owner).obtain(key).add(values, ticket),
  };
}
