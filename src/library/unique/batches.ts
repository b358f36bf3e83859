import {
  boundaryAfter,
  type CallSite,
  keyOf,
  type Long,
  type Params,
  type Row,
  type Window,
  type WindowContext,
  type WindowPolicy,
  window,
} from '../../sdk/index.js';
import { atLeast } from '../core/arguments.js';
import { type State as ExternalBatch, externalBatchPolicy } from '../core/windows/external-time-batch.js';

interface Pending {
  readonly rows: Map<unknown, Row>;
  /** Where periods count from. */
  origin: number | undefined;
  /** Whether a timer is set for the end of this period. */
  waking: boolean;
}

type Which = 'first' | 'latest';

/** There is none while a fresh one would do the same, so that its partition can be freed. */
type State = Pending | undefined;

/** Batches that end at `size` keys, after each `duration`, or both, as the call's arguments say. */
function policyFor(site: CallSite, which: Which): WindowPolicy<State> {
  const size = 'size' in site.constants ? atLeast(site, 'size', 1) : Number.POSITIVE_INFINITY;
  const duration = 'duration' in site.constants ? atLeast(site, 'duration', 1) : undefined;
  const start = site.constants.start as number | undefined;

  function flush(ctx: WindowContext<State>, pending: Pending): void {
    const rows = [...pending.rows.values()];
    pending.rows.clear();
    ctx.flush(rows);
  }
  function wake(ctx: WindowContext<State>, pending: Pending): void {
    if (duration === undefined || pending.waking) return;
    pending.origin ??= ctx.now();
    pending.waking = true;
    ctx.schedule(boundaryAfter(ctx.now(), pending.origin, duration));
  }
  const byCount: WindowPolicy<State> = {
    onRow(ctx, row, value) {
      ctx.state ??= { rows: new Map(), origin: start, waking: false };
      const pending = ctx.state;
      const key = keyOf(value);
      if (which === 'latest' || !pending.rows.has(key)) pending.rows.set(key, row);
      wake(ctx, pending);
      if (pending.rows.size === size) flush(ctx, pending);
    },
    close(ctx) {
      if (ctx.state?.rows.size) flush(ctx, ctx.state);
    },
  };
  if (duration === undefined) return byCount;
  return {
    ...byCount,
    onTimer(ctx) {
      const pending = ctx.state;
      if (pending === undefined) return;
      pending.waking = false;
      flush(ctx, pending);
      if (ctx.size > 0) wake(ctx, pending);
      else if (start !== undefined) ctx.state = undefined;
    },
  };
}

const SAMPLE_CONSTANTS: Readonly<Record<string, number>> = { size: 2, duration: 2500, start: 0 };

function batches(name: string, which: Which, when: string, params: Params): Window {
  const constants = Object.keys(params).flatMap((parameter) => SAMPLE_CONSTANTS[parameter] ?? []);
  const keys = 'size' in params ? ['a', 'a', 'b'] : ['a', 'a', 'b', 'c'];
  return window<Params, State>({
    name: `unique:${name}`,
    description: `A batch of the ${which} event of each key, ${when}.`,
    params: { key: 'any?', ...params },
    examples: [{ rows: keys.map((key) => [key, ...constants]), result: [which === 'first' ? 0 : 1, 2] }],
    order: 'batch',
    setup: (site) => policyFor(site, which),
  });
}

const external = window({
  name: 'unique:externalTimeBatch',
  description: 'As `externalTimeBatch`, but a batch has only the latest event of each key, in the order the keys came.',
  params: {
    key: 'any?',
    time: 'whole?',
    duration: 'const long',
    'start?': 'whole?',
    'timeout?': 'const long',
    'replace?': 'const bool',
  },
  order: 'batch',
  edits: (site) => site.constants.replace === true,
  setup(site): WindowPolicy<ExternalBatch, [unknown, Long | null, number, (Long | null | undefined)?, ...unknown[]]> {
    const policy = externalBatchPolicy(site);
    return {
      ...policy,
      onRow: (ctx, row, key, time, _duration, start) => policy.onRow(ctx, row, time, start, keyOf(key)),
    };
  },
});

const BY_COUNT = 'as soon as there are `size` keys';
const BY_TIME = 'every `duration`, counted from the first event or from the epoch time `start`';
const SIZE = { size: 'const int' } as const;
const DURATION = { duration: 'const long' } as const;

export const batchWindows = [
  batches('lengthBatch', 'latest', BY_COUNT, SIZE),
  batches('firstLengthBatch', 'first', BY_COUNT, SIZE),
  batches('timeBatch', 'latest', BY_TIME, { ...DURATION, 'start?': 'const long' }),
  batches('firstTimeBatch', 'first', BY_TIME, { ...DURATION, 'start?': 'const long' }),
  batches('timeLengthBatch', 'latest', `every \`duration\` from the first event, and ${BY_COUNT}`, {
    ...DURATION,
    ...SIZE,
  }),
  batches('timeLengthBatch', 'latest', `every \`duration\` from the epoch time \`start\`, and ${BY_COUNT}`, {
    ...DURATION,
    start: 'const long',
    ...SIZE,
  }),
  external,
];
