import { describeValue, type StateLifecycle, type Timers } from '../sdk/index.js';
import { Heap } from './collections/heap.js';
import type { Host } from './host.js';
import { initState, loadState, type Prepared, releaseState, saveState } from './prepared.js';
import type { SavedTimer, Timer } from './time/timeline.js';

export interface SavedExtension {
  readonly started: boolean;
  readonly state: unknown;
  readonly dues: readonly number[];
  readonly timer: SavedTimer;
  /** True if `state` is the state itself, and no saved form of it. Never in a snapshot. */
  readonly isLent?: true;
}

type Callbacks<C> = StateLifecycle<unknown, C> & { init?(ctx: C): unknown; onTimer?: unknown };

/** The state and the timers of a window policy, a stream processor or a table function. */
export abstract class Extension<C> implements Timers {
  state: unknown = undefined;
  /** `init` waits for the first row, so that a restored state is never preceded by a fresh one. */
  protected started = false;
  /** Set for the earliest time that is asked for. Most extensions never ask for a second before it has come. */
  private timer: Timer | undefined = undefined;
  private later: { readonly heap: Heap<{ due: number; position: number }>; readonly dues: Set<number> } | undefined;

  constructor(
    private readonly lifecycle: Prepared<Callbacks<C>, C>,
    protected readonly host: Host,
  ) {}

  protected abstract onTimer(due: number): void;

  now(): number {
    return this.host.services.timeline.now;
  }

  schedule(time: number): void {
    if (!Number.isFinite(time)) throw new RangeError(`a timer needs a time, not ${describeValue(time)}`);
    if (!this.lifecycle.callbacks.onTimer) throw new Error('it sets a timer, but has no onTimer');
    this.timer ??= this.host.timer('step', (due) => this.ring(due));
    const { timer } = this;
    if (time === timer.due) return;
    if (timer.isSet) this.postpone(Math.max(time, timer.due));
    if (time < timer.due) timer.set(time);
  }

  isEmpty(): boolean {
    return this.state === undefined && !this.timer?.isSet;
  }

  dispose(): void {
    this.timer?.cancel();
    releaseState(this.lifecycle, this.state);
  }

  protected initialise(): void {
    this.state = initState(this.lifecycle);
    this.started = true;
  }

  protected saveExtension(): SavedExtension {
    return this.withTimers(saveState(this.lifecycle, this.state));
  }

  protected lendExtension(): SavedExtension {
    return { ...this.withTimers(this.state), isLent: true };
  }

  protected loadExtension(saved: SavedExtension): void {
    this.started = saved.started;
    this.state = saved.isLent ? saved.state : loadState(this.lifecycle, saved.state);
    for (const due of saved.dues) this.schedule(due);
    this.timer?.load(saved.timer);
  }

  private withTimers(state: unknown): SavedExtension {
    const { started, timer, later } = this;
    const dues = timer?.isSet ? [timer.due, ...(later?.dues ?? [])] : [];
    return { started, state, dues, timer: timer?.save() ?? null };
  }

  private postpone(due: number): void {
    this.later ??= { heap: new Heap((a, b) => a.due < b.due), dues: new Set() };
    const { heap, dues } = this.later;
    if (dues.has(due)) return;
    dues.add(due);
    heap.add({ due, position: -1 });
  }

  private ring(due: number): void {
    const next = this.later?.heap.first;
    if (next) {
      this.later?.heap.remove(next);
      this.later?.dues.delete(next.due);
      this.timer?.set(next.due);
    }
    this.onTimer(due);
  }
}
