import {
  boundaryAfter,
  type CallSite,
  keyOf,
  type Long,
  type Params,
  type Row,
  type Window,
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

/** Batches that end at `size` keys, after each `duration`, or both, as the call's arguments say. */
function policyFor(site: CallSite, which: Which): WindowPolicy<Pending> {
  const size = 'size' in site.constants ? atLeast(site, 'size', 1) : Number.POSITIVE_INFINITY;
  const duration = 'duration' in site.constants ? atLeast(site, 'duration', 1) : undefined;
  const start = site.constants.start as number | undefined;

  const flush: Required<WindowPolicy<Pending>>['close'] = (ctx) => {
    const rows = [...ctx.state.rows.values()];
    ctx.state.rows.clear();
    ctx.flush(rows);
  };
  const wake: typeof flush = (ctx) => {
    const pending = ctx.state;
    if (duration === undefined || pending.waking) return;
    pending.origin ??= ctx.now();
    pending.waking = true;
    ctx.schedule(boundaryAfter(ctx.now(), pending.origin, duration));
  };
  const byCount: WindowPolicy<Pending> = {
    init: () => ({ rows: new Map(), origin: start, waking: false }),
    onRow(ctx, row, value) {
      const { rows } = ctx.state;
      const key = keyOf(value);
      if (which === 'latest' || !rows.has(key)) rows.set(key, row);
      wake(ctx);
      if (rows.size === size) flush(ctx);
    },
    close(ctx) {
      if (ctx.state.rows.size > 0) flush(ctx);
    },
  };
  if (duration === undefined) return byCount;
  return {
    ...byCount,
    onTimer(ctx) {
      ctx.state.waking = false;
      flush(ctx);
      if (ctx.size > 0) wake(ctx);
    },
  };
}

const SAMPLE_CONSTANTS: Readonly<Record<string, number>> = { size: 2, duration: 2500, start: 0 };

function batches(name: string, which: Which, when: string, params: Params): Window {
  const constants = Object.keys(params).flatMap((parameter) => SAMPLE_CONSTANTS[parameter] ?? []);
  const keys = 'size' in params ? ['a', 'a', 'b'] : ['a', 'a', 'b', 'c'];
  return window<Params, Pending>({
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
