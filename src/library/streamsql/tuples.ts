import { type CallSite, type Shape, type WindowPolicy, window } from '../../sdk/index.js';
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

/** A slide also gives results before it is full. Without PARTIAL, the query has to hold those back. */
function shape(site: CallSite): Shape | undefined {
  const { size, advance, timeout, limits } = settingsOf(site);
  if (timeout !== null || limits !== null) return undefined;
  if (advance === size) return { kind: 'batch', count: size };
  return advance === 1 ? { kind: 'slide', count: size } : undefined;
}

function policy(settings: Settings): WindowPolicy<OpenWindows> {
  const { size, advance, partial } = settings;
  requireModestOverlap(settings);
  return {
    init: noWindows,
    onRow(ctx, row) {
      const { windows, seen } = ctx.state;
      if (seen === 0 && partial) {
        for (let before = Math.ceil(size / advance) - 1; before > 0; before--)
          open(ctx, settings, -before * advance, size - before * advance);
      }
      const newest = windows.at(-1);
      if (!newest || newest.start + advance === seen) open(ctx, settings, seen, seen + size);
      add(ctx, row);
      closeWhile(ctx, settings, ({ end }) => end <= seen + 1);
    },
    close: (ctx) => closeWhile(ctx, settings, () => advance === size),
    ...timers(settings),
  };
}

export const tuples = window({
  name: 'TUPLES',
  description: 'Windows of `size` tuples, of which one opens every `advance` tuples.',
  params: SPAN_PARAMS,
  order: 'batch',
  edits: (site) => settingsOf(site).limits !== null,
  shape,
  setup: (site) => (shape(site) ? undefined : policy(settingsOf(site))),
});
