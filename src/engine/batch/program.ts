import type { Route } from '../../codegen/batch/loop.js';
import type { QueryContext } from '../../codegen/batch/unit.js';
import { columnsOf, type Relation } from '../../plan/relational/relation.js';
import { BATCH_ROWS } from '../../runtime/batch/batches.js';

/** The steps that one loop does to the rows of `source`. */
export interface Stretch {
  readonly source: Relation;
  readonly steps: Route['steps'];
}

/** An optimised relation, its calls once they are set up, and its code. It holds no rows and no states. */
export class Program {
  private readonly code = new Map<unknown, WeakMap<Relation, WeakMap<Relation, unknown>>>();
  private readonly strides = new WeakMap<object, number>();

  constructor(
    readonly relation: Relation,
    readonly query: QueryContext,
  ) {}

  /** Code is written once for each purpose and stretch of the plan, however many runs, rounds or splits use it. */
  compiled<T>(purpose: unknown, last: Relation, { source, steps }: Stretch, compile: (route: Route) => T): T {
    const byLast = obtain(this.code, purpose, () => new WeakMap());
    const bySource = obtain(byLast, last, () => new WeakMap());
    return obtain(bySource, source, () => compile({ columns: columnsOf(source), steps })) as T;
  }

  /** A new loop starts on a few rows, so that V8 has seen all of it run before it optimises it, and does so only once. */
  stride(loop: object): number {
    const rows = this.strides.get(loop) ?? 1;
    if (rows < BATCH_ROWS) this.strides.set(loop, 2 * rows);
    return rows;
  }
}

function obtain<K, V>(map: { get(key: K): V | undefined; set(key: K, value: V): unknown }, key: K, make: () => V): V {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}
