import { keyOf, type Row, streamProcessor, type WindowContext, window } from '../../sdk/index.js';
import { atLeast } from '../core/arguments.js';

interface Latest {
  readonly byKey: Map<unknown, Row>;
  readonly byRow: Map<Row, { readonly key: unknown; readonly arrival: number }>;
  /** Whether a timer is set. One at a time is enough, for the oldest row. */
  waking: boolean;
}

/** There is no state while the window is empty, so that its partition can be freed. */
type Context = WindowContext<Latest | undefined>;

function expire(ctx: Context, latest: Latest, row: Row): void {
  latest.byKey.delete(latest.byRow.get(row)?.key);
  latest.byRow.delete(row);
  ctx.expire(row);
}

/** Makes the row its key's latest, with at most `size` rows in the window. */
function admit(ctx: Context, row: Row, value: unknown, size: number, arrival: number): Latest {
  ctx.state ??= { byKey: new Map(), byRow: new Map(), waking: false };
  const latest = ctx.state;
  const key = keyOf(value);
  const displaced = latest.byKey.get(key) ?? (ctx.size >= size ? ctx.oldest : undefined);
  if (displaced) expire(ctx, latest, displaced);
  latest.byKey.set(key, row);
  latest.byRow.set(row, { key, arrival });
  ctx.keep(row);
  return latest;
}

const length = window<{ key: 'any?'; size: 'const int' }, Latest | undefined>({
  name: 'unique:length',
  description: 'The latest event of each key, for at most `size` keys. A further key expires the oldest event.',
  params: { key: 'any?', size: 'const int' },
  examples: [{ rows: ['a', 'b', 'a', 'c'].map((key) => [key, 2]), result: [2, 3] }],
  allInside: true,
  setup: (site) => void atLeast(site, 'size', 1),
  onRow: (ctx, row, key, size) => void admit(ctx, row, key, size, 0),
});

const time = window<{ key: 'any?'; duration: 'const long' }, Latest | undefined>({
  name: 'unique:time',
  description: 'The latest event of each key, until `duration` after it came.',
  params: { key: 'any?', duration: 'const long' },
  examples: [{ rows: ['a', 'b', 'c', 'b'].map((key) => [key, 2500]), result: [2, 3] }],
  allInside: true,
  setup(site) {
    const duration = atLeast(site, 'duration', 0);
    return {
      onRow(ctx, row, key) {
        const latest = admit(ctx, row, key, Number.POSITIVE_INFINITY, ctx.now());
        if (!latest.waking) ctx.schedule(ctx.now() + duration);
        latest.waking = true;
      },
      onTimer(ctx) {
        const latest = ctx.state;
        for (let row = ctx.oldest; latest && row; row = ctx.oldest) {
          const due = (latest.byRow.get(row)?.arrival ?? 0) + duration;
          if (due > ctx.now()) return ctx.schedule(due);
          expire(ctx, latest, row);
        }
        ctx.state = undefined;
      },
    };
  },
});

/** When each key last passed. A timer sweeps out those that no longer matter. */
type Passes = Map<unknown, number> | undefined;

const deduplicate = streamProcessor<{ key: 'any?'; duration: 'const long' }, Record<string, never>, Passes>({
  name: 'unique:deduplicate',
  description: 'Drops an event if one with its key passed at most `duration` ago.',
  params: { key: 'any?', duration: 'const long' },
  examples: [{ rows: ['a', 'a', 'a'].map((key) => [key, 1000]), result: [[], []] }],
  setup(site) {
    const duration = atLeast(site, 'duration', 0);
    return {
      process(ctx, row, value) {
        if (row.expired) return ctx.emit(row);
        const [key, now] = [keyOf(value), ctx.now()];
        if (ctx.state === undefined) ctx.schedule(now + duration + 1);
        ctx.state ??= new Map();
        const passed = ctx.state.get(key);
        if (passed !== undefined && now - passed <= duration) return;
        ctx.state.set(key, now);
        ctx.emit(row);
      },
      onTimer(ctx) {
        const now = ctx.now();
        for (const [key, passed] of ctx.state ?? []) if (now - passed > duration) ctx.state?.delete(key);
        if (ctx.state?.size) ctx.schedule(now + duration + 1);
        else ctx.state = undefined;
      },
    };
  },
});

export const slidingWindows = [length, time, deduplicate];
