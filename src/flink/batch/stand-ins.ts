import { adapted } from '../../codegen/batch/measures.js';
import type { QueryContext } from '../../codegen/batch/unit.js';
import { resolveCall } from '../../plan/call.js';
import type { AggregateCall } from '../../plan/expression.js';
import { type Column, type Measure, type RelationOf, read } from '../../plan/relational/relation.js';
import { initState, loadState, type Prepared, releaseState, saveState } from '../../runtime/prepared.js';
import { pack } from '../../runtime/state/packing.js';
import {
  type Accumulator,
  type AggregateContext,
  aggregate,
  type Context,
  type TableCallbacks,
  type TableContext,
} from '../../sdk/index.js';

type Aggregating = Prepared<Accumulator, AggregateContext>;

const NOWHERE = { start: 0, end: 0 };

const FIRST = aggregate({
  name: 'first',
  params: { value: 'any?' },
  returns: 'any',
  init: (): unknown[] => [],
  add(seen, value) {
    if (seen.length === 0) seen.push(value);
  },
  result: ([value]) => value,
});

function callOfFirst(column: Column): AggregateCall {
  const entry = { name: FIRST.name, definition: FIRST, origin: { kind: 'built-in' } } as const;
  const args = [{ value: read(column), span: NOWHERE, field: undefined }];
  return { ...resolveCall([entry], args, { fields: [], values: () => [] }, NOWHERE), type: column.type };
}

/** The calls that a query needs once it is cut into stages, beside its own. */
export class StandIns {
  private readonly calls;
  readonly query: QueryContext;

  constructor(query: QueryContext) {
    this.calls = new Map(query.calls);
    this.query = { ...query, calls: this.calls };
  }

  /** Whether it has `merge`, and states of a kind that can leave their process. */
  canMerge(measure: Measure): boolean {
    const own = this.aggregating(measure);
    if (!own.callbacks.merge) return false;
    const state = initState(own);
    try {
      pack(saveState(own, state));
      return true;
    } catch {
      return false;
    } finally {
      releaseState(own, state);
    }
  }

  /** The value that `of` has in a group's first row. */
  first(of: Column, column: Column): Measure {
    const call = callOfFirst(of);
    this.calls.set(call.site, { call, callbacks: FIRST.callbacks, context: {} as Context });
    return plain(column, call);
  }

  /** The same measure, of rows that hold its saved states. As an aggregate like any other, it can spill. */
  merging(measure: Measure, states: Column): Measure {
    const own = this.aggregating(measure);
    const { init, merge, result, release } = own.callbacks;
    const call = { ...measure.call, site: { ...measure.call.site }, args: callOfFirst(states).args };
    const add = (state: unknown, saved: unknown): void => {
      const later = loadState(own, saved);
      try {
        merge?.(state, later);
      } finally {
        releaseState(own, later);
      }
    };
    this.calls.set(call.site, { ...own, call, callbacks: { init, add, result, ...(release && { release }) } });
    return plain(measure.column, call);
  }

  /**
   * A job's reducer, which adds the `keys` of its group to each record, as `columns`. It reduces a group when it meets
   * the next, so they are those of the row before.
   */
  keyedReducer(node: RelationOf<'expand'>, keys: readonly Column[], columns: readonly Column[]): RelationOf<'expand'> {
    const own = this.calls.get(node.call.site) as Prepared<TableCallbacks>;
    const { init, process, close, release } = own.callbacks;
    const positions = keys.map(({ id }) =>
      node.call.args.findIndex(({ value }) => value.kind === 'column' && value.index === id),
    );
    type State = { readonly inner: unknown; key: unknown[]; context?: TableContext };
    const enter = ({ state, emit }: TableContext<State>): TableContext => {
      state.context ??= { state: state.inner, emit: (...values: unknown[]) => emit(...values, ...state.key) };
      return state.context;
    };
    const callbacks = {
      init: (context: Context): State => ({ inner: init?.(context), key: [] }),
      process(ctx: TableContext<State>, ...args: unknown[]) {
        process(enter(ctx), ...args);
        ctx.state.key = positions.map((at) => args[at]);
      },
      close: (ctx: TableContext<State>) => close?.(enter(ctx)),
      release: ({ inner }: State) => release?.(inner),
    };
    const call = { ...node.call, site: { ...node.call.site } };
    this.calls.set(call.site, { ...own, call, callbacks });
    return { ...node, call, columns: [...node.columns, ...columns] };
  }

  private aggregating(measure: Measure): Aggregating {
    const prepared = this.calls.get(measure.call.site) as Aggregating;
    return { ...prepared, callbacks: adapted(measure, prepared) };
  }
}

function plain(column: Column, call: AggregateCall): Measure {
  return { column, call, distinct: false, filter: undefined, orderBy: [] };
}
