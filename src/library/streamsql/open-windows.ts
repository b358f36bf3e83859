import { ArgumentError, type CallSite, type Row, type WindowContext } from '../../sdk/index.js';

/** Each tuple is aggregated once for every window that holds it. */
const MAX_OVERLAP = 100_000;

/** What the windows by tuples, time and field all take. */
export const SPAN_PARAMS = {
  size: 'const double',
  advance: 'const double',
  partial: 'const bool',
  /** Milliseconds. */
  timeout: 'const double?',
  /** The index of two fields in which each tuple is told its window's limits, for `openval` and `closeval`. */
  limits: 'const int?',
} as const;

export interface Settings {
  readonly size: number;
  readonly advance: number;
  readonly partial: boolean;
  readonly timeout: number | null;
  readonly limits: number | null;
  readonly offset: number;
}

export function settingsOf({ constants }: CallSite): Settings {
  return { offset: 0, ...constants } as Settings;
}

export function requireModestOverlap({ size, advance }: Settings): void {
  if (size / advance <= MAX_OVERLAP) return;
  throw new ArgumentError('advance', `is so small that more than ${MAX_OVERLAP} windows would be open at once`);
}

interface OpenWindow {
  readonly start: number;
  readonly end: number;
  /** How many tuples came before it opened. */
  readonly after: number;
  /** When the clock closes it. */
  readonly due: number;
}

/** Windows close in the order in which they opened, so the oldest holds all of `rows`. */
export interface OpenWindows {
  readonly windows: OpenWindow[];
  readonly rows: Row[];
  seen: number;
}

export function noWindows(): OpenWindows {
  return { windows: [], rows: [], seen: 0 };
}

type Context = WindowContext<OpenWindows>;

export function open(ctx: Context, { timeout }: Settings, start: number, end: number, latest = Infinity): void {
  const due = timeout === null ? latest : Math.min(latest, ctx.now() + timeout);
  ctx.state.windows.push({ start, end, after: ctx.state.seen, due });
  if (due !== Infinity) ctx.schedule(due);
}

export function add({ state }: Context, row: Row): void {
  if (state.windows.length === 0) return;
  state.rows.push(row);
  state.seen++;
}

/** Emits and closes the oldest windows, for as long as they pass the test. */
export function closeWhile(ctx: Context, { limits }: Settings, isOver: (window: OpenWindow) => boolean): void {
  const { windows, rows, seen } = ctx.state;
  for (let oldest = windows[0]; oldest && isOver(oldest); oldest = windows[0]) {
    if (limits !== null) {
      for (const row of rows) {
        ctx.edit(row, limits, oldest.start);
        ctx.edit(row, limits + 1, oldest.end);
      }
    }
    ctx.flush(rows);
    // The tuples leave at once, so that the next window can edit them.
    ctx.flush([]);
    windows.shift();
    rows.splice(0, (windows[0]?.after ?? seen) - oldest.after);
  }
}

/** The `onTimer` of a policy that needs one. An app with none can run over a file that has no times. */
export function timers(settings: Settings, needed = settings.timeout !== null) {
  return needed && { onTimer: (ctx: Context, now: number) => closeWhile(ctx, settings, ({ due }) => due <= now) };
}
