import { type CallSite, type Row, type Shape, ValueError, type WindowContext, window } from '../../sdk/index.js';
import {
  add,
  closeWhile,
  noWindows,
  type OpenWindows,
  open,
  requireModestOverlap,
  type Settings,
  SPAN_PARAMS,
  settingsOf,
  timers,
} from './open-windows.js';

const RANGE_PARAMS = { ...SPAN_PARAMS, offset: 'const double' } as const;

interface Ranges extends OpenWindows {
  /** The last tuple's position. */
  position: number;
  /** Window `k` starts at `offset + k * advance`. This is the `k` of the next to open. */
  next: number | undefined;
}

/** So that the fourth window of 0.1 starts at 0.3, and not just after it. */
function tidy(limit: number): number {
  return Number.isInteger(limit) ? limit : Number(limit.toPrecision(15));
}

function place(ctx: WindowContext<Ranges>, settings: Settings, row: Row, position: number, byClock: boolean): void {
  const { size, advance, offset, partial } = settings;
  const { state } = ctx;
  const startOf = (k: number) => tidy(offset + k * advance);
  const endOf = (k: number) => tidy(offset + k * advance + size);

  const nearest = Math.round((position - offset) / advance);
  if (!Number.isSafeInteger(nearest) || Math.abs(position) > Number.MAX_SAFE_INTEGER)
    throw new ValueError(`${position} cannot be placed exactly in a window`);
  const latest = startOf(nearest) <= position ? nearest : nearest - 1;
  closeWhile(ctx, settings, ({ end }) => end <= position);

  const earliest = latest - Math.ceil(size / advance);
  const next = Math.max(earliest, state.next ?? (partial ? earliest : latest));
  // A range that a timeout has closed opens again, or its later tuples would be lost.
  for (let k = state.windows.length === 0 ? Math.min(next, latest) : next; k <= latest; k++) {
    const end = endOf(k);
    if (end > position) open(ctx, settings, startOf(k), end, byClock ? end : undefined);
  }
  state.next = latest + 1;
  state.position = position;
  add(ctx, row);
}

function lifecycle(settings: Settings) {
  requireModestOverlap(settings);
  return {
    init: (): Ranges => ({ ...noWindows(), position: -Infinity, next: undefined }),
    close: (ctx: WindowContext<Ranges>) => closeWhile(ctx, settings, () => true),
  };
}

function timeShape(site: CallSite): Shape | undefined {
  const { size, advance, offset, timeout, limits } = settingsOf(site);
  const tumbles = advance === size && timeout === null && limits === null;
  return tumbles ? { kind: 'batch', duration: size, start: offset } : undefined;
}

const traits = { order: 'batch', edits: (site: CallSite) => settingsOf(site).limits !== null } as const;

export const time = window({
  name: 'TIME',
  description:
    "Windows of `size` milliseconds of the app's clock, which start at `offset` plus multiples of `advance`.",
  params: RANGE_PARAMS,
  ...traits,
  shape: timeShape,
  setup(site) {
    const settings = settingsOf(site);
    return {
      ...lifecycle(settings),
      ...timers(settings, true),
      onRow: (ctx: WindowContext<Ranges>, row: Row) => place(ctx, settings, row, ctx.now(), true),
    };
  },
});

export const field = window({
  name: 'ON',
  description: 'Windows over ranges of a value that never falls. A tuple beyond the end of a range closes it.',
  params: { value: 'double?', ...RANGE_PARAMS },
  ...traits,
  setup(site) {
    const settings = settingsOf(site);
    const { name = 'the field', type } = site.args[0]?.field ?? {};
    const spell = (value: number) => (type === 'timestamp' ? new Date(value).toISOString() : value);
    return {
      ...lifecycle(settings),
      ...timers(settings),
      onRow(ctx: WindowContext<Ranges>, row: Row, value: number | null) {
        if (value === null) throw new ValueError(`${name} is null, so the tuple has no place in a window`);
        const { position } = ctx.state;
        if (value < position)
          throw new ValueError(`${name} is out of order: ${spell(value)} came after ${spell(position)}`);
        place(ctx, settings, row, value, false);
      },
    };
  },
});
