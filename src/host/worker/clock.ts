import { ManualClock, wallClock } from '../../runtime/time/clock.js';

/** The app's time is that of the log's entries, so a replay sees what the first run saw. */
export class LogClock extends ManualClock {
  /** When an alarm last rang. */
  lastAlarm = Number.NEGATIVE_INFINITY;
  private readonly due = new Set<{ readonly time: number }>();
  private isInTurn = false;
  private wakeTime = Number.POSITIVE_INFINITY;
  private cancelWake = (): void => {};
  private wake: (() => Promise<void>) | undefined;

  constructor(
    start: number,
    private readonly beforeAlarm: () => void,
  ) {
    super(start);
  }

  /** The time for what happens now. A wall clock can be set back, but this cannot. */
  get present(): number {
    return Math.max(this.now(), Date.now());
  }

  /** The time to put on an error record. It is the log's whenever a replay would raise the same record. */
  get stamp(): number {
    return this.isInTurn ? this.now() : this.present;
  }

  /** Moves to a time, unless that is past, and then does the work. */
  turn<T>(time: number, work: () => T): T {
    this.isInTurn = true;
    try {
      this.advanceTo(Math.max(time, this.now()));
      return work();
    } finally {
      this.isInTurn = false;
    }
  }

  catchUp(): void {
    this.turn(this.present, () => {});
  }

  override setAlarm(time: number, ring: () => void): () => void {
    const alarm = { time };
    this.due.add(alarm);
    this.wakeBy(time);
    const cancel = super.setAlarm(time, () => {
      this.due.delete(alarm);
      this.lastAlarm = this.now();
      this.beforeAlarm();
      ring();
    });
    return () => {
      this.due.delete(alarm);
      cancel();
    };
  }

  /** From now on, calls `wake` when the wall clock reaches an alarm. It is for `wake` to move this clock. */
  follow(wake: () => Promise<void>): void {
    this.wake = wake;
    this.wakeForNext();
  }

  private wakeForNext(): void {
    this.wakeTime = Number.POSITIVE_INFINITY;
    for (const { time } of this.due) this.wakeBy(time);
  }

  private wakeBy(time: number): void {
    const { wake } = this;
    if (!wake || time >= this.wakeTime) return;
    this.cancelWake();
    this.wakeTime = time;
    this.cancelWake = wallClock.setAlarm(time, () => {
      this.wakeTime = Number.NEGATIVE_INFINITY;
      void wake().then(() => this.wakeForNext());
    });
  }
}
