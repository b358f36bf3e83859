import { KeyMap } from '../collections/key-map.js';
import { Ledger, type SavedLedger } from '../collections/ledger.js';
import { saveState } from '../prepared.js';
import { columnOf, packGroups } from '../state/columns.js';
import type { Loan } from '../state/loan.js';
import type { Instance, MemoCodec, Stateful } from '../state/state.js';
import { Group, type SavedGroup } from './aggregators.js';

const isVacant = (group: Group): boolean => group.isEmpty();

const NULL_KEY = Object.freeze([null]);

/** What a window saves with a row, to find its group again. Null is for a row that has none, so that key is wrapped. */
export const memoOfKey = (key: unknown): unknown => (key === null ? NULL_KEY : typeof key === 'object' ? [key] : key);

/** For a window in which each row's memo is its group. */
export function groupMemo(groupOf: (owner: Instance, key: unknown) => Group): MemoCodec {
  return {
    save: (group: Group) => memoOfKey(group.key),
    loadsUnsaved: true,
    load(memo: unknown, owner) {
      if (memo instanceof Group) return memo.heir || groupOf(owner, memo.key);
      return groupOf(owner, Array.isArray(memo) ? memo[0] : memo);
    },
  };
}

/** The groups of a query with `group by`. */
export class Groups implements Stateful {
  readonly byKey: KeyMap<Group>;
  /** Those that owe a row at the end of the chunk, in the order of their first candidates. */
  owing: Group[] = [];

  constructor(
    parts: number,
    slack: number,
    private readonly newGroup: (key: unknown) => Group,
  ) {
    this.byKey = new KeyMap(parts, slack);
  }

  create(key: unknown): Group {
    return this.byKey.add(key, this.newGroup(key));
  }

  obtain(key: unknown): Group {
    return this.byKey.get(key) ?? this.create(key);
  }

  takeOwing(): Group[] {
    const { owing } = this;
    this.owing = [];
    return owing;
  }

  /** Notes that a group may have become empty. */
  vacated(): void {
    if (this.byKey.vacated()) this.byKey.sweep(isVacant);
  }

  /** Empties each group. One that has stood empty since the last reset is freed. */
  reset(empty: (owner: Instance, group: Group) => void, owner: Instance): void {
    this.byKey.sweep((group) => {
      if (group.isEmpty()) return true;
      empty(owner, group);
      return false;
    });
  }

  isEmpty(): boolean {
    return !this.byKey.some((group) => !isVacant(group));
  }

  handOver(loan: Loan): (SavedGroup | Group)[] {
    const groups = this.inUse();
    loan.onReturn(() => {
      for (const group of groups) group.heir = 0;
    });
    return groups.map((group) => group.handOver());
  }

  measure(): { groups: number } {
    return { groups: this.byKey.size };
  }

  save(): SavedGroup[] {
    return this.inUse().map((group) => group.save());
  }

  pack(): unknown {
    const groups = this.inUse();
    const states = (groups[0]?.aggregators.all ?? []).map((each) => {
      // Any other state may hold one object in two places, and count on that.
      const isTree = each.builtIn && !each.ticketed && each.callbacks.save !== undefined;
      return columnOf(groups, (group) => saveState(each, group[each.field]), isTree ? 2 : 0);
    });
    return packGroups(groups, states);
  }

  load(saved: readonly (SavedGroup | Group)[]): void {
    for (const each of saved) {
      const group = this.create(each.key);
      group.load(each);
      if (each instanceof Group) each.heir = group;
      if (group.owes) this.owing.push(group);
    }
  }

  dispose(): void {
    const groups = this.byKey.values();
    if (groups[0]?.aggregators.all.some(({ callbacks }) => callbacks.release))
      for (const group of groups) group.dispose();
  }

  private inUse(): Group[] {
    const settled = this.byKey.values().filter((group) => !group.owes && !group.isEmpty());
    return this.owing.length > 0 ? this.owing.concat(settled) : settled;
  }
}

/** Groups with an aggregate that never expires. They all stay, so a reset must not cost time for each of them. */
export class LastingGroups extends Groups {
  /** Those that have had a row since the last reset. Generated code adds to it. */
  readonly filled = new Set<Group>();

  override reset(empty: (owner: Instance, group: Group) => void, owner: Instance): void {
    for (const group of this.filled) empty(owner, group);
    this.filled.clear();
  }

  override load(saved: readonly (SavedGroup | Group)[]): void {
    super.load(saved);
    for (const group of this.byKey.values()) if (group.rows > 0) this.filled.add(group);
  }
}

/** What one row added to a group. */
export interface Receipt {
  readonly group: Group;
  readonly ticket: number;
  /** For each aggregate, its arguments, or null if it skipped the row. */
  readonly args: readonly (readonly unknown[] | null)[];
}

type SavedReceipt = Omit<Receipt, 'group'> & { readonly key: unknown };

/**
 * Remembers what each row added, where no window of the query's own can: after a join, a named window or a stream
 * processor. So exactly what was added is taken away, even if a table has changed in between.
 */
export class Receipts implements Stateful {
  readonly ledger = new Ledger<Receipt>();
  nextTicket = 0;

  constructor(readonly groupOf: (key: unknown) => Group) {}

  /** Takes a struck receipt's row out of its group, of which it is not the last. */
  refund(receipt: Receipt): void {
    receipt.group.aggregators.remove(receipt, () => this.of(receipt.group));
  }

  of(group: Group): Receipt[] {
    return this.ledger.items().filter((receipt) => receipt.group === group);
  }

  isEmpty(): boolean {
    return this.ledger.size === 0;
  }

  handOver(): unknown {
    return this.save();
  }

  save(): SavedLedger<SavedReceipt> {
    return this.ledger.save(({ group, ticket, args }) => ({ key: group.key, ticket, args }));
  }

  load(saved: SavedLedger<SavedReceipt>): void {
    this.ledger.load(saved, ({ key, ticket, args }) => {
      this.nextTicket = ticket + 1;
      const group = this.groupOf(key);
      return { group, ticket, args: group.aggregators.argsFrom(args) };
    });
  }
}
