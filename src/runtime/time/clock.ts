import { combineErrors } from '../errors/error-record.js';

/** The engine's only source of time, in epoch milliseconds. */
export interface Clock {
  now(): number;
  /** Calls `ring` once, at or after `time`, and never from within this call. Returns a function that cancels it. */
  setAlarm(time: number, ring: () => void): () => void;
}

/** Node runs a longer timeout at once. */
const LONGEST_TIMEOUT = 2 ** 31 - 1;

export const wallClock: Clock = {
  now: () => Date.now(),
  setAlarm(time, ring) {
    const wait = (): NodeJS.Timeout => setTimeout(check, Math.min(Math.max(time - Date.now(), 0), LONGEST_TIMEOUT));
    function check(): void {
      if (Date.now() >= time) ring();
      else timeout = wait();
    }
    let timeout = wait();
    return () => clearTimeout(timeout);
  },
};

interface Alarm {
  readonly time: number;
  readonly ring: () => void;
  later: Alarm | undefined;
}

/** A clock that moves only when told to: for tests, and for replaying recorded events. */
export class ManualClock implements Clock {
  /** Heads the alarms, earliest first. An app sets one at a time, so there are only ever a few. */
  private readonly head: Alarm = { time: Number.NEGATIVE_INFINITY, ring() {}, later: undefined };
  private time: number;

  constructor(start: number | Date = 0) {
    this.time = Number(start);
    if (!Number.isFinite(this.time)) throw new RangeError(`The clock cannot start at ${start}`);
  }

  now(): number {
    return this.time;
  }

  setAlarm(time: number, ring: () => void): () => void {
    let before = this.head;
    while (before.later !== undefined && before.later.time <= time) before = before.later;
    const alarm = { time, ring, later: before.later };
    before.later = alarm;
    return () => {
      for (let each: Alarm | undefined = this.head; each !== undefined; each = each.later)
        if (each.later === alarm) each.later = alarm.later;
    };
  }

  /** Fires each timer that is due at its own time. What they throw is thrown once all have fired. */
  advanceTo(target: number | Date): void {
    const time = target instanceof Date ? target.getTime() : target;
    if (!(time >= this.time && Number.isFinite(time)))
      throw new RangeError(`The clock cannot move from ${this.time} to ${time}`);
    let errors: unknown[] | undefined;
    for (let next = this.head.later; next !== undefined && next.time <= time; next = this.head.later) {
      this.head.later = next.later;
      this.time = Math.max(this.time, next.time);
      try {
        next.ring();
      } catch (error) {
        errors ??= [];
        errors.push(error);
      }
    }
    this.time = Math.max(this.time, time);
    if (errors) throw combineErrors(errors);
  }

  advanceBy(milliseconds: number): void {
    this.advanceTo(this.time + milliseconds);
  }
}
