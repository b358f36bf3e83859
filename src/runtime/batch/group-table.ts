import type { Batch } from '../../plan/relational/table-source.js';
import type { Type } from '../../sdk/index.js';
import type { Aggregator, Group } from '../aggregation/aggregators.js';
import { onBehalfOf } from '../errors/failure.js';
import { loadState, releaseState, saveState } from '../prepared.js';
import { BATCH_ROWS, gatherValues, type Values } from './batches.js';
import { KeyIndex, MAX_KEYS } from './key-index.js';
import { type Holdings, holdingsOf, sizeOf, sizeOfAll } from './memory.js';

const RESAMPLE_AFTER = 32;

/** V8 makes a longer piece of a string a view of the whole, so one kept key would keep a whole stretch of its file. */
function detached(value: unknown): unknown {
  return typeof value === 'string' && value.length > 12 ? [value[0], value.slice(1)].join('') : value;
}

/** The generated parts of a group-by. */
export interface GroupKind {
  readonly keyTypes: readonly Type[];
  readonly aggregators: readonly Aggregator[];
  /** How many cells a group has. Absent unless all of the aggregates can use cells. */
  readonly cellsEach: number | undefined;
  /** A group with no states yet. */
  make(): Group;
  /** Makes whichever of a group's states are missing. */
  open(group: Group): void;
  /** A group with all of its states, and its cells flushed into them. It is asked for once. */
  whole(table: GroupTable, id: number): Group;
  /** The keys of the groups from `first` on, with their results. */
  results(table: GroupTable, keys: Batch, first: number): Batch;
  /** Releases the groups' states. If a `release` throws, the others still run first. */
  release(groups: readonly (Group | undefined)[]): void;
}

/** The groups of one part of the input, on their way from a worker. */
export interface PartialGroups {
  readonly keys: readonly Values[];
  /** For each group, what each of its states was saved as. */
  readonly states: readonly (readonly unknown[])[];
}

/**
 * Groups in the order of their first rows. Generated code finds a row's group in `index`, and adds the row to the
 * group's states or to its `cells`. With cells, a group has states only once a row or a worker has needed them.
 */
export class GroupTable {
  readonly index: KeyIndex;
  readonly groups: (Group | undefined)[] = [];
  cells: Float64Array;
  /** Once this is set, generated code hands back the rows that have a new key. */
  isFull = false;
  /** For each part of the key, its values by their own numbers, so that groups share one copy. */
  private readonly values: unknown[][];
  private sampled = { groups: 0, bytesEach: 0, age: 0 };

  constructor(private readonly kind: GroupKind) {
    this.index = new KeyIndex(kind.keyTypes);
    this.values = kind.keyTypes.map(() => []);
    this.cells = new Float64Array(16 * (kind.cellsEach ?? 0));
    if (kind.keyTypes.length === 0) this.admit(0);
  }

  /** The number of a value among those of one part of the key, which keeps it if it is new. */
  admitPart(part: number, value: unknown): number {
    const values = this.values[part] as unknown[];
    const kept = detached(value);
    const own = this.index.internPart(part, kept);
    if (own === values.length) values.push(kept);
    return own;
  }

  /** Makes the group of a key that `index` has just numbered. */
  admit(id: number): number {
    const { groups, cells, kind } = this;
    groups.push(kind.cellsEach === undefined ? kind.make() : undefined);
    if (groups.length * (kind.cellsEach ?? 0) > cells.length) {
      this.cells = new Float64Array(2 * cells.length);
      this.cells.set(cells);
    }
    return id;
  }

  /** The group with its states, for what is added in any other way than to its cells. */
  opened(id: number): Group {
    const group = this.groups[id] ?? this.kind.make();
    this.groups[id] = group;
    this.kind.open(group);
    group.rows++;
    return group;
  }

  get hasStates(): boolean {
    return this.kind.cellsEach === undefined;
  }

  get isCrowded(): boolean {
    return this.groups.length >= MAX_KEYS;
  }

  /** States may grow, so their size is sampled again now and then. */
  estimateBytes(): number {
    const { length } = this.groups;
    if (length > 2 * this.sampled.groups || ++this.sampled.age > RESAMPLE_AFTER) {
      const bytes = [this.groups, ...this.values].reduce((sum, values) => sum + sizeOfAll(values, values.length), 0);
      this.sampled = { groups: length, bytesEach: bytes / Math.max(length, 1), age: 0 };
    }
    return length * this.sampled.bytesEach + this.index.bytes + this.cells.byteLength;
  }

  /** It looks at every group, since a sample would miss the one that is larger than all others. */
  holdings(): Holdings {
    const keys = this.values.reduce((sum, values) => sum + sizeOfAll(values, values.length), this.index.bytes);
    const { all, large, small } = holdingsOf(this.groups, sizeOf);
    return { all: all + keys, large, small: small + keys };
  }

  /** Nothing can be added after this, or after `save`. */
  *results(): Generator<Batch> {
    for (let from = 0; from < this.groups.length; from += BATCH_ROWS)
      yield this.kind.results(this, this.keysOf(from, Math.min(from + BATCH_ROWS, this.groups.length)), from);
  }

  save(): PartialGroups {
    const { kind } = this;
    const states = this.groups.map((_, id) => {
      const group = kind.whole(this, id);
      return kind.aggregators.map((each) => saveState(each, group[each.field]));
    });
    return { keys: this.keysOf(0, states.length).columns, states };
  }

  /** Adds the groups of rows that came after all that the table has seen. */
  merge({ keys, states }: PartialGroups): void {
    states.forEach((saved, at) => {
      const id = keys.reduce(
        (before, values, part) => this.index.internPair(part, before, this.admitPart(part, values[at])),
        0,
      );
      const group = this.opened(id < this.groups.length ? id : this.admit(id));
      this.kind.aggregators.forEach((each, index) => {
        const later = loadState(each, saved[index]);
        try {
          onBehalfOf(each.call, () => each.callbacks.merge?.(group[each.field], later));
        } finally {
          releaseState(each, later);
        }
      });
    });
  }

  close(): void {
    this.kind.release(this.groups);
  }

  private keysOf(from: number, to: number): Batch {
    const columns = this.index.partsOf(from, to).map((owns, part) => gatherValues(this.values[part] as Values, owns));
    return { length: to - from, columns };
  }
}
