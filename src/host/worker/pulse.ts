import { createHook, executionAsyncResource } from 'node:async_hooks';
import { Activity } from '../../runtime/activity.js';
import { writeLastWords } from '../last-words.js';

const [ENTRY, INDEX, BEAT, PATIENCE, WAITING] = [0, 1, 2, 3, 4];
/** How many times longer than an event the host's own heavy work may take. */
export const HEAVY = 12;

export interface SharedPulse {
  readonly cells: SharedArrayBuffer;
  readonly activity: SharedArrayBuffer;
}

/** What the app's thread is working on, in memory that the watchdog's thread reads. */
export class Pulse {
  readonly activity: Activity;
  private readonly cells: Float64Array<SharedArrayBuffer>;
  private isTracing = false;

  constructor(shared?: SharedPulse) {
    this.cells = new Float64Array(shared?.cells ?? new SharedArrayBuffer(40));
    this.activity = new Activity(shared?.activity);
  }

  get shared(): SharedPulse {
    return { cells: this.cells.buffer, activity: this.activity.buffer };
  }

  /** Changes whenever the app gets on. */
  get progress(): string {
    return this.cells.subarray(0, WAITING).join();
  }

  /** True while a function waits for a bridge, which has a time limit of its own. */
  get isWaiting(): boolean {
    return this.cells[WAITING] === 1;
  }

  set isWaiting(value: boolean) {
    this.cells[WAITING] = Number(value);
  }

  get patience(): number {
    return this.cells[PATIENCE] ? HEAVY : 1;
  }

  /** Says which event runs now. Entry 0 is none. */
  at(entry: number, index: number): void {
    this.cells[ENTRY] = entry;
    this.cells[INDEX] = index;
    if (this.isTracing) writeLastWords(this.cells);
  }

  beat(): void {
    this.cells[BEAT] = (this.cells[BEAT] as number) + 1;
  }

  /** For work that takes as long as the state is large, or the functions are slow to set up. */
  async heavy<T>(work: () => T | Promise<T>): Promise<T> {
    this.cells[PATIENCE] = (this.cells[PATIENCE] as number) + 1;
    try {
      return await work();
    } finally {
      this.cells[PATIENCE] = (this.cells[PATIENCE] as number) - 1;
    }
  }

  /** Notes each event before it runs, and each callback that it left behind. Returns a function that ends this. */
  trace(): () => void {
    const origins = new WeakMap<object, [number, number]>();
    const hook = createHook({
      init: (_id, _type, _trigger, resource) => {
        const [entry = 0, index = 0] = this.cells;
        if (entry > 0) origins.set(resource, [entry, index]);
      },
      before: () => {
        const origin = origins.get(executionAsyncResource());
        if (origin) this.at(...origin);
      },
      after: () => {
        if (this.cells[ENTRY]) this.at(0, 0);
      },
    }).enable();
    this.isTracing = true;
    return () => {
      hook.disable();
      this.at(0, 0);
      this.isTracing = false;
    };
  }

  /** Ends the process at once, from any thread. `deed` is what the app did, such as "ran out of memory". */
  die(deed: string): never {
    const { running } = this.activity;
    this.end(running === undefined ? `it ${deed}` : `the function ${running} ${deed}`);
  }

  /** Ends the process for a cause outside it, so that no event is blamed. */
  leave(reason: string): never {
    this.at(0, 0);
    this.end(reason);
  }

  private end(reason: string): never {
    writeLastWords(this.cells, reason);
    for (;;) process.kill(process.pid, 'SIGKILL');
  }
}
