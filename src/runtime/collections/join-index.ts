import type { Instance, MemoCodec, Stateful } from '../state/state.js';
import type { JoinRows } from './join-rows.js';
import { KeyMap } from './key-map.js';

export type BothSides<T> = Readonly<Record<'left' | 'right', T>>;
type SavedRow = readonly [key: unknown, values: unknown[], ticket: number];

/** Leads from a key to its rows in the two windows of a join. A row's slot is its memo in the window, and is saved with that. */
export class JoinIndex implements Stateful {
  readonly byKey: KeyMap<BothSides<number>>;

  constructor(
    private readonly rows: BothSides<JoinRows>,
    parts: number,
    slack: number,
  ) {
    this.byKey = new KeyMap(Math.max(parts, 1), slack);
  }

  /** Gives the heads of a new key. */
  create(key: unknown): BothSides<number> {
    return this.byKey.add(key, { left: this.rows.left.open(key), right: this.rows.right.open(key) });
  }

  /** Notes that a key has lost its last row on one side. */
  vacated(): void {
    if (this.byKey.vacated()) this.sweep();
  }

  isEmpty(): boolean {
    return true;
  }

  save(): null {
    return null;
  }

  load(): void {}

  dispose(): void {
    this.drop(() => true);
  }

  private sweep(): void {
    this.drop(({ left, right }) => this.rows.left.isEmpty(left) && this.rows.right.isEmpty(right));
  }

  private drop(isUnwanted: (heads: BothSides<number>) => boolean): void {
    this.byKey.sweep((heads) => {
      if (!isUnwanted(heads)) return false;
      this.rows.left.close(heads.left);
      this.rows.right.close(heads.right);
      return true;
    });
  }
}

export function joinMemo(indexOf: (owner: Instance) => JoinIndex, side: 'left' | 'right', rows: JoinRows): MemoCodec {
  return {
    save: (slot: number): SavedRow => [rows.keyOf(slot), rows.read(slot), rows.tickets[slot] as number],
    load([key, values, ticket]: SavedRow, owner) {
      const index = indexOf(owner);
      return rows.load((index.byKey.get(key) ?? index.create(key))[side], ticket, values);
    },
  };
}
