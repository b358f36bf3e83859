import type { Instance, MemoCodec, Stateful } from '../state/state.js';
import { Bucket, type Link } from './buckets.js';
import { KeyMap } from './key-map.js';

/** A row's columns, as `c0`, `c1` and so on. An object holds its values itself, where an array points to them. */
type Values = Readonly<Record<string, unknown>>;
type SavedRow = readonly [key: unknown, values: unknown[], ticket: number];

interface Buckets {
  readonly left: Bucket<Values>;
  readonly right: Bucket<Values>;
}

const isVacant = ({ left, right }: Buckets): boolean => left.first === null && right.first === null;

/** The rows in the two windows of a join, by key. Each is the memo of its row in the window, and is saved with that. */
export class JoinIndex implements Stateful {
  readonly byKey: KeyMap<Buckets>;

  constructor(parts: number, slack: number) {
    this.byKey = new KeyMap(Math.max(parts, 1), slack);
  }

  create(key: unknown): Buckets {
    return this.byKey.add(key, { left: new Bucket(key), right: new Bucket(key) });
  }

  remove(link: Link<Values>): void {
    const { bucket } = link;
    bucket.remove(link);
    if (bucket.first === null && this.byKey.vacated()) this.byKey.sweep(isVacant);
  }

  isEmpty(): boolean {
    return true;
  }

  save(): null {
    return null;
  }

  load(): void {}
}

export function joinMemo(indexOf: (owner: Instance) => JoinIndex, side: 'left' | 'right'): MemoCodec {
  return {
    save({ bucket, item, ticket }: Link<Values>): SavedRow {
      const values: unknown[] = [];
      for (const [field, value] of Object.entries(item)) values[Number(field.slice(1))] = value;
      return [bucket.key, Array.from(values), ticket];
    },
    load([key, values, ticket]: SavedRow, owner) {
      const index = indexOf(owner);
      const stored = values.flatMap((value, column) => (value === undefined ? [] : [[`c${column}`, value]]));
      return (index.byKey.get(key) ?? index.create(key))[side].add(Object.fromEntries(stored), ticket);
    },
  };
}
