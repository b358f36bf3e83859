import { LAST_TIME } from '../../connectors/values/dates.js';
import type { App, CompileOptions, Input } from '../../engine/api.js';
import type { ErrorRecord } from '../../runtime/errors/error-record.js';
import { ManualClock } from '../../runtime/time/clock.js';
import type { NamedRow, Type } from '../../sdk/index.js';
import type { StageInput } from '../plan/index.js';
import { TICKS } from '../rows/frame.js';
import { type Cursor, Inbox, type SavedInbox } from '../rows/inbox.js';
import type { Outbox } from '../rows/outbox.js';
import { AT_END, FIRST_ORDER, isTime, NO_TIE, NO_TIME, orderOfTimerAfter, type Stamp } from '../rows/stamp.js';

/** What moves the clock: nothing, the times of the rows of files, or watermarks from `origin` on. */
export type Timekeeping = { readonly kind: 'none' | 'rows' } | { readonly kind: 'watermarks'; readonly origin: number };

/** What the shards of one stage share. */
export interface StageParts {
  readonly timekeeping: Timekeeping;
  readonly inputs: readonly (StageInput & {
    readonly isTable: boolean;
    readonly types: readonly Type[];
    readonly eventOf: (values: readonly unknown[]) => NamedRow;
  })[];
  readonly outputs: readonly {
    readonly stream: string;
    readonly outboxes: readonly Outbox[];
    readonly valuesOf: (event: NamedRow) => unknown[];
  }[];
  compile(options: Pick<CompileOptions, 'clock' | 'restore'>): Promise<App>;
  /** `tie` is that of the outside event that caused the record, if one did. */
  report(record: ErrorRecord, tie: number): void;
}

export interface SavedShard {
  readonly phase: 'new' | 'running' | 'ended';
  readonly stamp: Stamp;
  readonly inbox: SavedInbox;
  readonly app: Uint8Array | undefined;
}

interface Entrance {
  readonly of: StageParts['inputs'][number];
  readonly input: Input;
  readonly values: unknown[];
}

/** One instance of a stage's app. It gets its rows in the order of a local run, and stamps what it gives. */
export class Shard {
  readonly inbox: Inbox;
  private phase: SavedShard['phase'];
  /** That of the row at work, or else of the latest row or timer. */
  private readonly stamp: Stamp;
  private readonly entrances: readonly Entrance[];
  /** The input that rows are being sent to, and how many of them its own listener has yet to hear. */
  private entering: Entrance | undefined = undefined;
  private echoes = 0;

  static async open(index: number, parts: StageParts, saved: SavedShard | undefined): Promise<Shard> {
    const { timekeeping } = parts;
    const start = timekeeping.kind === 'watermarks' && saved?.phase !== 'running' ? timekeeping.origin : -LAST_TIME;
    const time = saved?.phase === 'running' ? Math.max(start, saved.stamp.time) : start;
    const clock = timekeeping.kind === 'none' ? undefined : new ManualClock(time);
    const app = await parts.compile({ clock, restore: saved?.app });
    const shard = new Shard(index, parts, app, clock, saved);
    if (saved?.phase === 'running') await app.start();
    return shard;
  }

  private constructor(
    private readonly index: number,
    private readonly parts: StageParts,
    private readonly app: App,
    private readonly clock: ManualClock | undefined,
    saved: SavedShard | undefined,
  ) {
    this.inbox = new Inbox((input) => parts.inputs[input]?.types ?? [], saved?.inbox);
    this.phase = saved?.phase ?? 'new';
    this.stamp = { time: NO_TIME, order: FIRST_ORDER, tie: NO_TIE, ...saved?.stamp };
    this.entrances = parts.inputs.map((of) => ({ of, input: app.input(of.name), values: of.types.map(() => null) }));
    for (const output of parts.outputs) this.listen(output);
    app.onError((record) => this.report(record));
  }

  async advance(watermark: number): Promise<void> {
    if (this.phase === 'ended') return;
    const isLive = this.parts.timekeeping.kind === 'watermarks' && isTime(watermark);
    if (this.phase === 'new') {
      const next = this.fillTables(watermark);
      if (next || isLive) await this.start(isLive ? NO_TIME : (next?.time ?? NO_TIME));
    }
    if (this.phase === 'running') this.takeRows(watermark);
    if (isLive) this.passTime(watermark);
    this.inbox.tidy();
  }

  async end(): Promise<void> {
    await this.advance(AT_END);
    if (this.phase === 'running') {
      Object.assign(this.stamp, { time: AT_END, order: AT_END, tie: NO_TIE });
      this.app.flush();
    }
    this.phase = 'ended';
  }

  save(): SavedShard {
    const { phase, stamp } = this;
    return { phase, stamp, inbox: this.inbox.save(), app: phase === 'ended' ? undefined : this.app.snapshot() };
  }

  close(): Promise<void> {
    return this.app.stop();
  }

  /** Gives the first row that is for no table. */
  private fillTables(watermark: number): Cursor | undefined {
    let next = this.inbox.peek(watermark);
    for (; next && this.entrances[next.input]?.of.isTable; next = this.inbox.peek(watermark))
      this.take(next, watermark);
    return next;
  }

  private async start(time: number): Promise<void> {
    this.passTime(time);
    await this.app.start();
    this.phase = 'running';
  }

  private takeRows(watermark: number): void {
    for (let next = this.inbox.peek(watermark); next; next = this.inbox.peek(watermark)) this.take(next, watermark);
  }

  private take(row: Cursor, watermark: number): void {
    const { stamp, inbox } = this;
    this.passTime(row.time);
    // A message has had its order from the clock, which never goes back.
    if (!isTime(row.order)) stamp.order = row.order;
    stamp.tie = row.tie;
    if (row.input === TICKS) {
      inbox.step(row);
      return;
    }
    const entrance = this.entrances[row.input] as Entrance;
    const { timestamp } = row;
    this.entering = entrance;
    if (entrance.of.chunked) {
      const events = this.chunkFrom(row, entrance, watermark);
      this.echoes = events.length;
      entrance.input.sendBatch(events, timestamp);
    } else {
      row.read(entrance.values);
      inbox.step(row);
      this.echoes = 1;
      entrance.input.sendValues(entrance.values, timestamp);
    }
    this.entering = undefined;
  }

  private chunkFrom(first: Cursor, { of, values }: Entrance, watermark: number): NamedRow[] {
    const { order, tie, input } = first;
    const events: NamedRow[] = [];
    let next: Cursor | undefined = first;
    for (; next?.order === order && next.tie === tie && next.input === input; next = this.inbox.peek(watermark)) {
      events.push(of.eventOf(next.read(values)));
      this.inbox.step(next);
    }
    return events;
  }

  /** Fires the timers that are due. Their rows come after all that this shard has had, and before the next of any. */
  private passTime(time: number): void {
    const { clock, stamp } = this;
    stamp.order = orderOfTimerAfter(stamp.order);
    if (clock === undefined || !Number.isFinite(time)) return;
    clock.advanceTo(Math.max(time, clock.now()));
    this.followClock(clock.now());
  }

  private followClock(now: number): void {
    const { stamp } = this;
    if (now <= stamp.time) return;
    stamp.time = now;
    stamp.tie = NO_TIE;
    if (this.parts.timekeeping.kind === 'watermarks') stamp.order = now;
  }

  private listen({ stream, outboxes, valuesOf }: StageParts['outputs'][number]): void {
    // A named window gives rows of its own, but a stream's listener first hears what is sent to it.
    const own = this.app.plan.streams.has(stream) && this.entrances.find(({ of }) => of.name === stream);
    this.app.on(stream, (event, time) => {
      if (this.entering === undefined) this.followClock(this.clock?.now() ?? NO_TIME);
      else if (this.entering === own && this.echoes-- > 0) return;
      const values = valuesOf(event);
      for (const outbox of outboxes) outbox.add(this.index, this.stamp, time, values);
    });
  }

  private report(record: ErrorRecord): void {
    const input = this.entering?.of;
    // Every shard finds the same fault in a row of a table.
    if (input?.isTable && input.route.kind === 'all' && this.index > 0) return;
    this.parts.report(record, input ? this.stamp.tie : NO_TIE);
  }
}
