import {
  ArgumentError,
  boundaryAfter,
  type CallSite,
  type CronSchedule,
  messageOf,
  parseCron,
  type Row,
  type Shape,
  type WindowContext,
  type WindowPolicy,
  window,
} from '../../../sdk/index.js';
import { atLeast } from '../arguments.js';

const lengthBatch = window({
  name: 'lengthBatch',
  description: 'Batches of `size` events. With `stream`, each event comes out at once and not when its batch is full.',
  params: { size: 'const int', 'stream?': 'const bool' },
  order: 'batch',
  shape(site) {
    const count = atLeast(site, 'size', 0);
    return count === 0 || site.constants.stream ? undefined : { kind: 'batch', count };
  },
  onRow(ctx, row, size) {
    if (size > 0 && ctx.size === size) return ctx.flush([row]);
    ctx.keep(row);
    if (size === 0) ctx.flush([]);
    else ctx.endChunk();
  },
});

function periodsOf(site: CallSite): { duration: number; start?: number } {
  const duration = atLeast(site, 'duration', 1);
  const { start } = site.constants;
  return typeof start === 'number' ? { duration, start } : { duration };
}

/** The state is the time of the first event, where periods count from that. */
function streamingTimeBatch(site: CallSite): WindowPolicy<number | undefined> {
  const { duration, start } = periodsOf(site);
  return {
    onRow(ctx, row) {
      if (ctx.size === 0) {
        const origin = start ?? ctx.state ?? ctx.now();
        if (start === undefined) ctx.state = origin;
        ctx.schedule(boundaryAfter(ctx.now(), origin, duration));
      }
      ctx.keep(row);
    },
    onTimer: (ctx) => ctx.flush([]),
  };
}

const timeBatch = {
  name: 'timeBatch',
  order: 'batch',
  shape: (site: CallSite): Shape | undefined => {
    const periods = periodsOf(site);
    return site.constants.stream ? undefined : { kind: 'batch', ...periods };
  },
  setup: streamingTimeBatch,
} as const;

const timeBatchFromFirst = window({
  ...timeBatch,
  description: 'A batch every `duration`, counted from the first event. With `stream`, events come out at once.',
  params: { duration: 'const long', 'stream?': 'const bool' },
});

const timeBatchFromStart = window({
  ...timeBatch,
  description: 'A batch every `duration`, counted from the epoch time `start`. With `stream`, events come out at once.',
  params: { duration: 'const long', start: 'const long', 'stream?': 'const bool' },
});

/** The rows that wait for the next flush, if there are any. */
type Waiting = Row[] | undefined;

function takeWaiting(ctx: WindowContext<Waiting>): Row[] {
  const rows = ctx.state ?? [];
  ctx.state = undefined;
  return rows;
}

const batch = window({
  name: 'batch',
  description: 'Each chunk of events that arrive together is a batch, cut into pieces of `size` if that is given.',
  params: { 'size?': 'const int' },
  order: 'batch',
  setup(site): WindowPolicy<Waiting> {
    const size = site.args.length === 0 ? 0 : atLeast(site, 'size', 0);
    return {
      onRow(ctx, row) {
        ctx.state ??= [];
        ctx.state.push(row);
      },
      onChunkEnd(ctx) {
        const rows = takeWaiting(ctx);
        if (rows.length === 0) return;
        const step = size === 0 ? rows.length : size;
        ctx.flush(rows.slice(0, step));
        for (let from = step; from < rows.length; from += step) {
          ctx.reset();
          for (const row of rows.slice(from, from + step)) ctx.keep(row);
          ctx.endChunk();
        }
      },
    };
  },
});

function scheduleOf(site: CallSite): CronSchedule {
  try {
    return parseCron(String(site.constants.schedule));
  } catch (error) {
    throw new ArgumentError('schedule', messageOf(error));
  }
}

const cron = window({
  name: 'cron',
  description: 'A batch at each time of a Quartz cron schedule, such as `0 0/5 * * * ?` for every five minutes.',
  params: { schedule: 'const string' },
  examples: [{ rows: new Array(4).fill(['0/2 * * * * ?']), result: [0, 1] }],
  order: 'batch',
  setup(site): WindowPolicy<Waiting> {
    const nextAfter = scheduleOf(site);
    return {
      onRow(ctx, row) {
        if (ctx.state === undefined) {
          const due = nextAfter(ctx.now());
          if (due === undefined) throw new ArgumentError('schedule', 'has no more times, so no batch can end');
          ctx.schedule(due);
          ctx.state = [];
        }
        ctx.state.push(row);
      },
      onTimer(ctx) {
        const rows = takeWaiting(ctx);
        const expiry = rows.length > 0 ? nextAfter(ctx.now()) : undefined;
        if (expiry !== undefined) ctx.schedule(expiry);
        ctx.flush(rows);
      },
      close(ctx) {
        if (ctx.state !== undefined) ctx.flush(takeWaiting(ctx));
      },
    };
  },
});

export const batchWindows = [lengthBatch, timeBatchFromFirst, timeBatchFromStart, batch, cron];
