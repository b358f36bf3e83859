import { combineErrors } from './error-record.js';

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
}

/** A clock that moves only when told to: for tests, and for replaying recorded events. */
export class ManualClock implements Clock {
  /** An app sets one alarm at a time, so there are only ever a few. */
  private alarms: Alarm[] = [];
  private time: number;

  constructor(start: number | Date = 0) {
    this.time = Number(start);
    if (!Number.isFinite(this.time)) throw new RangeError(`The clock cannot start at ${start}`);
  }

  now(): number {
    return this.time;
  }

  setAlarm(time: number, ring: () => void): () => void {
    const alarm = { time, ring };
    this.alarms.splice(this.alarms.findLastIndex((other) => other.time <= time) + 1, 0, alarm);
    return () => {
      const index = this.alarms.indexOf(alarm);
      if (index >= 0) this.alarms.splice(index, 1);
    };
  }

  /** Fires each timer that is due at its own time. What they throw is thrown once all have fired. */
  advanceTo(target: number | Date): void {
    const time = target instanceof Date ? target.getTime() : target;
    if (!(time >= this.time && Number.isFinite(time)))
      throw new RangeError(`The clock cannot move from ${this.time} to ${time}`);
    let errors: unknown[] | undefined;
    for (let next = this.alarms[0]; next !== undefined && next.time <= time; next = this.alarms[0]) {
      this.alarms.shift();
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
