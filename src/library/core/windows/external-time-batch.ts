import {
  ArgumentError,
  boundaryAfter,
  type CallSite,
  checkerFor,
  isTemporal,
  type Long,
  type Row,
  type WindowContext,
  type WindowPolicy,
  window,
} from '../../../sdk/index.js';
import { argumentFor, atLeast } from '../arguments.js';

interface Batch {
  /** The boundary at which it ends. All later boundaries are whole periods from this one. */
  end: number;
  rows: Row[];
  /** Where each key's row is, in a batch that keeps only the latest of each. */
  places?: Map<unknown, number>;
  /** How many of the rows a timeout has already flushed. */
  sent: number;
  /** The highest time that any event has carried. */
  highest: number;
  /** The clock time of the next timeout. While nothing waits no timer is set, and this may lie in the past. */
  timeout: number;
}

/** There is no batch before the first event. */
export type State = Batch | undefined;

interface Policy extends Omit<WindowPolicy<State>, 'onRow'> {
  onRow(ctx: WindowContext<State>, row: Row, time: Long | null, start?: Long | null, key?: unknown): void;
}

function timeIn(parameter: string, value: Long | null): number {
  if (typeof value === 'number') return value;
  throw new ArgumentError(parameter, `must be a time in milliseconds, got ${value}`);
}

/** False if the batch has gained nothing since it was last flushed. */
function flushGains(ctx: WindowContext<State>, batch: Batch): boolean {
  if (batch.rows.length === batch.sent) return false;
  batch.sent = batch.rows.length;
  ctx.flush(batch.rows, batch.highest);
  return true;
}

/** For `replace`: a function that overwrites a row's time. */
function timeWriter(site: CallSite): (ctx: WindowContext<State>, row: Row, time: number) => void {
  const { field } = argumentFor(site, 'time');
  if (field === undefined) throw new ArgumentError('time', 'must be a plain attribute if it is to be replaced');
  const toValue = isTemporal(field.type) ? (time: number) => new Date(time) : checkerFor(field.type);
  return (ctx, row, time) => ctx.edit(row, field.index, toValue(time));
}

function addToBatch(batch: Batch, row: Row, key: unknown): void {
  if (key !== undefined) batch.places ??= new Map();
  const place = batch.places?.get(key) ?? batch.rows.length;
  batch.places?.set(key, place);
  batch.rows[place] = row;
  if (place < batch.sent) batch.sent = 0;
}

/** Where `onRow` is given a key, a batch keeps only the latest row of each. */
export function externalBatchPolicy(site: CallSite): Policy {
  const duration = atLeast(site, 'duration', 1);
  const timeout = 'timeout' in site.constants ? atLeast(site, 'timeout', 0) : 0;
  const writeTime = site.constants.replace ? timeWriter(site) : undefined;

  const firstEnd = (time: number, start: Long | null = time): number => {
    const origin = timeIn('start', start);
    const fromEvent = !('start' in site.constants) && time < origin + duration;
    return fromEvent ? origin + duration : boundaryAfter(time, origin, duration);
  };

  const onRow: Policy['onRow'] = (ctx, row, value, start, key) => {
    const time = timeIn('time', value);
    let batch = ctx.state;
    if (batch === undefined || time >= batch.end) {
      const end = batch === undefined ? firstEnd(time, start) : boundaryAfter(time, batch.end, duration);
      writeTime?.(ctx, row, end);
      if (batch !== undefined) flushGains(ctx, { ...batch, highest: time });
      batch = { end, rows: [], sent: 0, highest: time, timeout: timeout > 0 ? ctx.now() + timeout : 0 };
      ctx.state = batch;
    } else {
      writeTime?.(ctx, row, batch.end);
      batch.highest = Math.max(batch.highest, time);
    }
    if (timeout > 0 && batch.rows.length === batch.sent) {
      // Timeouts keep their rhythm through a silence, as if the timer had never stopped.
      if (batch.timeout <= ctx.now()) batch.timeout = boundaryAfter(ctx.now(), batch.timeout, timeout);
      ctx.schedule(batch.timeout);
    }
    addToBatch(batch, row, key);
  };

  const onTimer = (ctx: WindowContext<State>, due: number): void => {
    const batch = ctx.state;
    // A timer cannot be cancelled, so those of earlier batches still come.
    if (batch?.timeout !== due) return;
    batch.timeout = ctx.now() + timeout;
    if (flushGains(ctx, batch)) ctx.schedule(batch.timeout);
  };

  const close = (ctx: WindowContext<State>): void => {
    if (ctx.state !== undefined) flushGains(ctx, ctx.state);
  };

  return timeout > 0 ? { onRow, onTimer, close } : { onRow, close };
}

export const externalTimeBatch = window({
  name: 'externalTimeBatch',
  description:
    'Batches of `duration` from `start`, by a time that the events carry. `timeout` flushes an unfinished batch ' +
    "by the clock, and `replace` overwrites each event's time with the end of its batch.",
  params: {
    time: 'whole?',
    duration: 'const long',
    'start?': 'whole?',
    'timeout?': 'const long',
    'replace?': 'const bool',
  },
  order: 'batch',
  edits: (site) => site.constants.replace === true,
  setup(site): WindowPolicy<State, [Long | null, number, (Long | null | undefined)?, ...unknown[]]> {
    const policy = externalBatchPolicy(site);
    return { ...policy, onRow: (ctx, row, time, _duration, start) => policy.onRow(ctx, row, time, start) };
  },
});
