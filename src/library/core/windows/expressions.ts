import { type Row, type WindowContext, type WindowPolicy, window } from '../../../sdk/index.js';
import { type Compiler, compilerFor, HeldRows, type SavedRows } from './held-rows.js';

type State = HeldRows | undefined;
type Context = WindowContext<State>;

function storage(compile: Compiler): Pick<WindowPolicy<State>, 'save' | 'load' | 'release'> {
  return {
    release: (held) => held?.release(),
    save: (held) => held?.save() ?? null,
    load: (saved: SavedRows | null) => (saved === null ? undefined : new HeldRows(saved.text, compile, saved.rows)),
  };
}

/**
 * The held rows, under this condition. If it is a new one, they are first fed through it again.
 * If one of them makes it throw, that row and those after it stay held untested.
 */
function heldUnder(ctx: Context, text: string | null, compile: Compiler, feed: (held: HeldRows, row: Row) => void) {
  if (ctx.state?.text === text) return ctx.state;
  const held = new HeldRows(text, compile);
  const rows = ctx.state?.replace([]) ?? [];
  ctx.state = held;
  for (const [index, row] of rows.entries()) {
    try {
      feed(held, row);
    } catch (error) {
      held.replace([...held.replace([]), ...rows.slice(index)]);
      throw error;
    }
  }
  return held;
}

/** A window with no state can be freed. */
function forget(ctx: Context): void {
  ctx.state?.release();
  ctx.state = undefined;
}

function slide(ctx: Context, held: HeldRows, row: Row): void {
  if (!held.admit(row)) held.shed((oldest) => ctx.expire(oldest));
}

const expression = window({
  name: 'expression',
  description: "The newest events for which a condition holds, such as 'sum(cost) < 100' or 'last.t - first.t < 500'.",
  params: { condition: 'string?' },
  examples: [{ rows: new Array(3).fill(['count() <= 2']), result: [1, 2] }],
  order: 'fifo',
  compiles: true,
  setup(site): WindowPolicy<State, [string | null]> {
    const compile = compilerFor(site);
    return {
      ...storage(compile),
      onRow(ctx, row, text) {
        const held = heldUnder(ctx, text, compile, (again, old) => slide(ctx, again, old));
        slide(ctx, held, row);
        if (held.size > 0) return ctx.keep(row);
        forget(ctx);
        ctx.announce(row);
      },
    };
  },
});

/** The previous batch expires and these rows, restamped, take its place. There is no reset. */
function replaceBatch(ctx: Context, rows: readonly Row[]): void {
  for (const old of ctx.rows()) ctx.expire(old);
  for (const row of rows) ctx.keep(row, ctx.now());
}

/** Rows wait outside the window until their batch ends. */
function collect(ctx: Context, held: HeldRows, row: Row, include: boolean): void {
  if (held.admit(row)) return;
  if (held.size === 1) {
    held.replace([]);
    replaceBatch(ctx, []);
    ctx.expire(row);
    ctx.announce(row);
  } else {
    replaceBatch(ctx, include ? held.replace([]) : held.replace([row]).slice(0, -1));
  }
  ctx.endChunk();
}

/** Rows enter at once, and expire when their batch ends. `enter` does nothing for a row that is being fed again. */
function stream(ctx: Context, held: HeldRows, row: Row, include: boolean, enter: () => void): void {
  if (held.admit(row)) {
    enter();
  } else if (include) {
    enter();
    for (const old of held.replace([])) ctx.expire(old);
  } else {
    for (const old of held.replace([row]).slice(0, -1)) ctx.expire(old);
    enter();
  }
  ctx.endChunk();
}

const expressionBatch = window({
  name: 'expressionBatch',
  description:
    'A batch ends at the event that makes a condition false. With `include` that event is its last, and not the ' +
    'first of the next. With `stream`, events come out at once.',
  params: { condition: 'string?', 'include?': 'bool?', 'stream?': 'const bool' },
  examples: [{ rows: new Array(3).fill(['count() <= 2']), result: [0, 1] }],
  order: 'fifo',
  compiles: true,
  setup(site): WindowPolicy<State, [string | null, (boolean | null | undefined)?, unknown?]> {
    const compile = compilerFor(site);
    const streaming = site.constants.stream === true;
    return {
      ...storage(compile),
      onRow(ctx, row, text, includeValue) {
        const include = includeValue === true;
        const feed = (held: HeldRows, next: Row): void => {
          if (streaming) stream(ctx, held, next, include, () => next === row && ctx.keep(row));
          else collect(ctx, held, next, include);
        };
        const held = heldUnder(ctx, text, compile, feed);
        feed(held, row);
        if (held.size === 0) forget(ctx);
      },
      close(ctx) {
        if (streaming || !ctx.state?.size) return;
        replaceBatch(ctx, ctx.state.replace([]));
        forget(ctx);
      },
    };
  },
});

export const expressionWindows = [expression, expressionBatch];
