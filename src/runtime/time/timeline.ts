import { Heap } from '../collections/heap.js';
import type { Clock } from './clock.js';
import type { Turns } from './turns.js';

const NEVER = Number.POSITIVE_INFINITY;

/** A timer's due time and its place among those due with it; null if it is not set. */
export type SavedTimer = readonly [due: number, sequence: number] | null;

export class Timer {
  /** Infinite while the timer is not set. */
  due = NEVER;
  sequence = 0;
  position = -1;

  constructor(
    private readonly timeline: Timeline,
    /** Of timers due together, the lowest rank fires first, and then the one that was set first. */
    readonly rank: number,
    readonly fire: (due: number) => void,
  ) {}

  get isSet(): boolean {
    return this.position >= 0;
  }

  set(due: number): void {
    this.timeline.schedule(this, due);
  }

  cancel(): void {
    this.timeline.unschedule(this);
  }

  save(): SavedTimer {
    return this.isSet ? [this.due, this.sequence] : null;
  }

  load(saved: SavedTimer): void {
    if (saved) this.timeline.schedule(this, ...saved);
  }
}

export interface SavedTimeline {
  readonly now: number;
  readonly origin: number | undefined;
  readonly heartbeat?: number;
}

/** An app's own time, and its timers. Subclasses say what moves it. */
export abstract class Timeline {
  /** Up to date during a turn, if the app reads the clock at all. */
  now = Number.NEGATIVE_INFINITY;
  /** When the app first started. */
  origin: number | undefined = undefined;
  /** Runs once the time is known. `first` is false if the app had begun before it was restored. */
  onBegin: (first: boolean) => void = () => {};
  protected nextDue = NEVER;
  private sequence = 0;
  private readonly timers = new Heap<Timer>((a, b) =>
    a.due !== b.due ? a.due < b.due : a.rank !== b.rank ? a.rank < b.rank : a.sequence < b.sequence,
  );
  private alarmTime = NEVER;
  private cancelAlarm: () => void = () => {};

  constructor(
    protected readonly clock: Clock,
    private readonly turns: Turns,
  ) {}

  /** Runs in the app's first turn. */
  abstract start(): void;

  /** Brings time up to an arriving event, firing what is due, and gives the event's timestamp. */
  abstract arrive(timestamp: number | undefined): number;

  /** Brings time up to date for a turn that is no event. */
  abstract catchUp(): void;

  protected abstract ring(): void;

  stop(): void {
    this.cancelAlarm();
  }

  schedule(timer: Timer, due: number, sequence: number = this.sequence + 1): void {
    this.timers.remove(timer);
    timer.due = due;
    timer.sequence = sequence;
    this.sequence = Math.max(this.sequence, sequence);
    this.timers.add(timer);
    this.nextDue = (this.timers.first as Timer).due;
  }

  unschedule(timer: Timer): void {
    this.timers.remove(timer);
    timer.due = NEVER;
    this.nextDue = this.timers.first?.due ?? NEVER;
  }

  save(): SavedTimeline {
    return { now: this.now, origin: this.origin };
  }

  load(saved: SavedTimeline): void {
    this.now = saved.now;
    this.origin = saved.origin;
  }

  protected begin(time: number): void {
    this.origin = time;
    this.now = time;
    this.onBegin(true);
  }

  protected fireUntil(time: number): void {
    while (this.nextDue <= time) {
      const timer = this.timers.first as Timer;
      const { due } = timer;
      this.unschedule(timer);
      if (due > this.now) this.now = due;
      timer.fire(due);
    }
  }

  /** An alarm that is set too early is left alone: ringing for nothing is cheaper than moving it with each event. */
  protected ringBy(time: number): void {
    if (time >= this.alarmTime) return;
    this.cancelAlarm();
    this.alarmTime = time;
    this.cancelAlarm = this.clock.setAlarm(time, () => {
      this.alarmTime = NEVER;
      this.turns.take(() => this.ring());
    });
  }
}

/** Time follows the clock, and each timer sees its own due time. */
export class ClockTimeline extends Timeline {
  /** Off while timers fire or a snapshot loads, after which one alarm does for all. */
  private arming = false;

  start(): void {
    if (this.origin === undefined) this.begin(this.clock.now());
    else this.resume();
    this.arm();
  }

  arrive(timestamp: number | undefined): number {
    this.catchUp();
    return timestamp ?? this.now;
  }

  catchUp(): void {
    const time = this.clock.now();
    if (time >= this.nextDue && this.arming) {
      this.arming = false;
      this.fireUntil(time);
      this.arm();
    }
    // A wall clock can be set back, but an app's time never goes back.
    if (time > this.now) this.now = time;
  }

  override schedule(timer: Timer, due: number, sequence?: number): void {
    super.schedule(timer, due, sequence);
    if (this.arming) this.ringBy(due);
  }

  protected ring(): void {
    this.catchUp();
    this.arm();
  }

  /** What is new in a restored app starts in the present. Saved timers that are overdue still see their own times. */
  private resume(): void {
    const savedTime = this.now;
    this.now = Math.max(savedTime, this.clock.now());
    this.onBegin(false);
    this.now = savedTime;
  }

  private arm(): void {
    this.arming = true;
    this.ringBy(this.nextDue);
  }
}

export interface Heartbeat {
  readonly idle: number;
  readonly increment: number;
}

/** Time is the highest timestamp sent so far, and timers that a jump passes all see the new time. */
export class PlaybackTimeline extends Timeline {
  private nextBeat = NEVER;

  constructor(
    clock: Clock,
    turns: Turns,
    private readonly heartbeat: Heartbeat | undefined,
  ) {
    super(clock, turns);
  }

  start(): void {
    if (this.origin !== undefined) this.onBegin(false);
    if (this.heartbeat) this.ringBy(this.nextBeat);
  }

  arrive(timestamp: number | undefined): number {
    const time = timestamp ?? this.clock.now();
    if (this.origin === undefined) this.begin(time);
    if (time > this.now) this.now = time;
    if (this.nextDue <= this.now) this.fireUntil(this.now);
    if (this.heartbeat !== undefined) {
      this.nextBeat = this.clock.now() + this.heartbeat.idle;
      this.ringBy(this.nextBeat);
    }
    return time;
  }

  /** An on-demand query may ask for the time before any event has set it. */
  catchUp(): void {
    if (this.origin === undefined) this.now = 0;
  }

  override save(): SavedTimeline {
    return { ...super.save(), heartbeat: this.nextBeat };
  }

  override load(saved: SavedTimeline): void {
    super.load(saved);
    this.nextBeat = saved.heartbeat ?? NEVER;
  }

  protected ring(): void {
    if (this.heartbeat && this.clock.now() >= this.nextBeat) this.arrive(this.now + this.heartbeat.increment);
    else this.ringBy(this.nextBeat);
  }
}
