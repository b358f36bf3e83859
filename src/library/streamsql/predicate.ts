import { type Condition, type Row, type WindowContext, window } from '../../sdk/index.js';

interface Saved {
  /** When the open window times out. Absent while none is open. */
  due: number | undefined;
  /** The tuples that no result has covered yet. */
  waiting: Row[];
  /** All of the window's tuples, if a condition has aggregates, which are counted again after a restore. */
  rows: Row[];
}

interface State extends Saved {
  /** Those for closing and for emitting, where they have aggregates. */
  conditions: (Condition | undefined)[];
}

function emit(ctx: WindowContext<State>): void {
  for (const row of ctx.state.waiting.splice(0)) ctx.pass(row);
  ctx.endChunk();
}

function release({ conditions }: State): void {
  for (const condition of conditions) condition?.release();
}

function shut(ctx: WindowContext<State>): void {
  release(ctx.state);
  ctx.state = closed();
  ctx.reset();
}

function emitAndShut(ctx: WindowContext<State>): void {
  emit(ctx);
  shut(ctx);
}

function closed(): State {
  return { due: undefined, waiting: [], rows: [], conditions: [] };
}

export const predicate = window({
  name: 'PREDICATE',
  description:
    'One window at a time. `closes` and `emits` are each a bool, or the text of a condition with aggregates.',
  params: { timeout: 'const double?', opens: 'bool?', closes: 'any?', 'emits?': 'any?' },
  order: 'never',
  compiles: true,
  setup(site) {
    const makers = site.args.slice(2).map(({ value }) => (typeof value === 'string' ? site.compile(value) : undefined));
    const fresh = () => makers.map((make) => make?.());
    const keepsRows = makers.some(Boolean);
    const count = ({ conditions }: State, row: Row) => {
      for (const condition of conditions) condition?.add(row);
    };
    return {
      init: closed,
      release,
      save: ({ due, waiting, rows }: State): Saved => ({ due, waiting, rows }),
      load(saved: Saved): State {
        const state = { ...saved, conditions: saved.due === undefined ? [] : fresh() };
        for (const row of saved.rows) count(state, row);
        return state;
      },
      onRow(ctx: WindowContext<State>, row: Row, timeout: number | null, opens: boolean | null, ...tests: unknown[]) {
        const { state } = ctx;
        if (state.due === undefined) {
          if (!opens) return;
          state.conditions = fresh();
          state.due = timeout === null ? Infinity : ctx.now() + timeout;
          if (timeout !== null) ctx.schedule(state.due);
        }
        count(state, row);
        state.waiting.push(row);
        if (keepsRows) state.rows.push(row);
        const [closes, emits = closes] = tests.map(
          (given, index) => state.conditions[index]?.test(row, row, row) ?? given,
        );
        if (emits) emit(ctx);
        if (closes) shut(ctx);
      },
      close: (ctx: WindowContext<State>) => (makers.length === 1 ? emitAndShut(ctx) : undefined),
      ...(site.constants.timeout !== null && {
        onTimer: (ctx: WindowContext<State>, now: number) => (ctx.state.due === now ? emitAndShut(ctx) : undefined),
      }),
    };
  },
});
