import type { RateLimit } from '../plan/query.js';
import { boundaryAfter } from '../sdk/index.js';
import { OutputRow } from './event.js';
import type { Host } from './host.js';
import type { Stateful } from './state/state.js';
import type { SavedTimer, Timer } from './time/timeline.js';

export interface Limiter extends Stateful {
  /** Takes one chunk. */
  push(rows: readonly OutputRow[]): void;
}

export type Publish = (rows: OutputRow[]) => void;
type PlainLimit = Exclude<RateLimit, { kind: 'snapshot' }>;

export type SavedOutput = readonly [time: number, values: unknown[], group: unknown];
export const saveOutput = ({ time, values, group }: OutputRow): SavedOutput => [time, values, group];
export const loadOutput = ([time, values, group]: SavedOutput): OutputRow => new OutputRow(time, values, false, group);

export function limiterFor(limit: PlainLimit, host: Host, publish: Publish): Limiter {
  if (limit.kind !== 'first') return new Holding(limit, host, publish);
  return limit.unit === 'events' ? new FirstByCount(limit.every, publish) : new FirstByTime(limit.every, host, publish);
}

/** Sets a timer for the end of the present period. Periods count from the app's start. */
export function setForNextPeriod(timer: Timer, host: Host, period: number): void {
  const { now, origin = now } = host.services.timeline;
  timer.set(boundaryAfter(now, origin, period));
}

interface SavedHolding {
  readonly rows: readonly SavedOutput[];
  readonly seen: number;
  readonly timer: SavedTimer;
}

/** Holds every row, or each group's last, until enough rows have come or the period ends. */
class Holding implements Limiter {
  /** By group for `last`; under `all`, each row is its own key. */
  private readonly held = new Map<unknown, OutputRow>();
  private seen = 0;
  private readonly timer: Timer | undefined;

  constructor(
    private readonly limit: PlainLimit,
    private readonly host: Host,
    private readonly publish: Publish,
  ) {
    this.timer = limit.unit === 'milliseconds' ? host.timer('limit', () => this.close()) : undefined;
  }

  push(rows: readonly OutputRow[]): void {
    const released: OutputRow[][] = [];
    for (const row of rows) {
      this.hold(row);
      if (!this.timer && ++this.seen === this.limit.every) released.push(this.take());
    }
    if (this.timer && !this.timer.isSet) setForNextPeriod(this.timer, this.host, this.limit.every);
    if (released.length > 0) this.publish(released.flat());
  }

  close(): void {
    if (this.held.size > 0) this.publish(this.take());
  }

  isEmpty(): boolean {
    return this.held.size === 0;
  }

  save(): SavedHolding {
    return { rows: Array.from(this.held.values(), saveOutput), seen: this.seen, timer: this.timer?.save() ?? null };
  }

  load(saved: SavedHolding): void {
    for (const row of saved.rows) this.hold(loadOutput(row));
    this.seen = saved.seen;
    this.timer?.load(saved.timer);
  }

  dispose(): void {
    this.timer?.cancel();
  }

  private hold(row: OutputRow): void {
    this.held.set(this.limit.kind === 'last' ? row.group : row, row);
  }

  private take(): OutputRow[] {
    const rows = [...this.held.values()];
    this.held.clear();
    this.seen = 0;
    return rows;
  }
}

/** Lets a row pass or not by one number that it keeps for each group. */
abstract class First implements Limiter {
  protected marks = new Map<unknown, number>();

  constructor(private readonly publish: Publish) {}

  protected abstract passes(group: unknown): boolean;

  push(rows: readonly OutputRow[]): void {
    const passed = rows.filter((row) => this.passes(row.group));
    if (passed.length > 0) this.publish(passed);
  }

  isEmpty(): boolean {
    return this.marks.size === 0;
  }

  save(): Map<unknown, number> {
    return this.marks;
  }

  load(saved: Map<unknown, number>): void {
    this.marks = saved;
  }
}

/** Marks how far each group is into its run of rows. */
class FirstByCount extends First {
  constructor(
    private readonly every: number,
    publish: Publish,
  ) {
    super(publish);
  }

  protected passes(group: unknown): boolean {
    const seen = this.marks.get(group) ?? 0;
    if (seen + 1 === this.every) this.marks.delete(group);
    else this.marks.set(group, seen + 1);
    return seen === 0;
  }
}

/** Marks when each group may pass again. */
class FirstByTime extends First {
  private sweepAt = 1024;

  constructor(
    private readonly period: number,
    private readonly host: Host,
    publish: Publish,
  ) {
    super(publish);
  }

  override isEmpty(): boolean {
    this.forgetOldMarks();
    return super.isEmpty();
  }

  protected passes(group: unknown): boolean {
    const { now } = this.host.services.timeline;
    if (now < (this.marks.get(group) ?? now)) return false;
    this.marks.set(group, now + this.period);
    if (this.marks.size >= this.sweepAt) this.forgetOldMarks();
    return true;
  }

  private forgetOldMarks(): void {
    const { now } = this.host.services.timeline;
    for (const [group, from] of this.marks) if (from <= now) this.marks.delete(group);
    this.sweepAt = Math.max(1024, 2 * this.marks.size);
  }
}
