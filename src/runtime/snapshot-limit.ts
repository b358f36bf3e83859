import { Ledger, type SavedLedger } from './collections/ledger.js';
import { OutputRow } from './event.js';
import type { Host } from './host.js';
import {
  type Limiter,
  loadOutput,
  type Publish,
  type SavedOutput,
  saveOutput,
  setForNextPeriod,
} from './rate-limits.js';
import type { SavedTimer, Timer } from './time/timeline.js';

export interface SnapshotShape {
  readonly every: number;
  readonly windowed: boolean;
  readonly grouped: boolean;
  /** For each selected column, whether it is a bare aggregate. */
  readonly aggregated: readonly boolean[];
}

interface Saved {
  readonly rows: SavedLedger<SavedOutput>;
  readonly latest: readonly SavedOutput[];
  readonly changed: boolean;
  readonly timer: SavedTimer;
}

/** `output snapshot`: the query's present state, once a period. */
export class SnapshotLimiter implements Limiter {
  /** A row for each event in the window. */
  private readonly rows = new Ledger<OutputRow>();
  /** Each group's latest row, current or expired. */
  private readonly latest = new Map<unknown, OutputRow>();
  private changed = false;
  private readonly timer: Timer;

  constructor(
    private readonly shape: SnapshotShape,
    private readonly host: Host,
    private readonly publish: Publish,
  ) {
    this.timer = host.timer('snapshot', (due) => {
      this.emit();
      if (!this.isEmpty()) this.timer.set(due + shape.every);
    });
  }

  push(rows: readonly OutputRow[]): void {
    for (const row of rows) this.latest.set(row.group, row);
    this.changed = true;
    if (!this.timer.isSet) setForNextPeriod(this.timer, this.host, this.shape.every);
  }

  /** A current row enters at once, since its event may leave again before the chunk ends. */
  enter(row: OutputRow): void {
    if (row.tickets) this.rows.record(row, row.tickets);
  }

  leave(ticket: number): void {
    this.rows.strike(ticket, () => {});
  }

  reset(): void {
    this.rows.clear();
  }

  close(): void {
    if (this.changed) this.emit();
  }

  isEmpty(): boolean {
    return this.latest.size === 0;
  }

  save(): Saved {
    const latest = Array.from(this.latest.values(), saveOutput);
    return { rows: this.rows.save(saveOutput), latest, changed: this.changed, timer: this.timer.save() };
  }

  load(saved: Saved): void {
    this.rows.load(saved.rows, loadOutput);
    for (const row of saved.latest.map(loadOutput)) this.latest.set(row.group, row);
    this.changed = saved.changed;
    this.timer.load(saved.timer);
  }

  dispose(): void {
    this.timer.cancel();
  }

  private emit(): void {
    const rows = this.present();
    this.changed = false;
    if (rows.length > 0) this.publish(rows);
  }

  private present(): OutputRow[] {
    const { windowed, grouped, aggregated } = this.shape;
    if (!windowed) return [...this.latest.values()];

    const rows = this.rows.items();
    const oldest = new Map<unknown, OutputRow>();
    for (const row of rows) if (!oldest.has(row.group)) oldest.set(row.group, row);
    for (const group of this.latest.keys()) if (!oldest.has(group)) this.latest.delete(group);

    if (!aggregated.includes(true)) return rows;
    if (!aggregated.includes(false)) return [...this.latest.values()];
    return (grouped ? [...oldest.values()] : rows).map((row) => {
      const latest = this.latest.get(row.group) ?? row;
      const values = row.values.map((value, index) => (aggregated[index] ? latest.values[index] : value));
      return new OutputRow(row.time, values, false);
    });
  }
}
