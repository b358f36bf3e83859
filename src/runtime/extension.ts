import { describeValue, type StateLifecycle, type Timers } from '../sdk/index.js';
import { Heap } from './heap.js';
import type { Host } from './host.js';
import { initState, loadState, type Prepared, releaseState, saveState } from './prepared.js';
import type { SavedTimer, Timer } from './timeline.js';

export interface SavedExtension {
  readonly started: boolean;
  readonly state: unknown;
  readonly dues: readonly number[];
  readonly timer: SavedTimer;
}

type Callbacks<C> = StateLifecycle<unknown, C> & { init?(ctx: C): unknown; onTimer?: unknown };

/** The state and the timers of a window policy, a stream processor or a table function. */
export abstract class Extension<C> implements Timers {
  state: unknown = undefined;
  /** `init` waits for the first row, so that a restored state is never preceded by a fresh one. */
  protected started = false;
  private alarms:
    | { readonly timer: Timer; readonly heap: Heap<{ due: number; position: number }>; readonly dues: Set<number> }
    | undefined;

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
    this.alarms ??= {
      timer: this.host.timer('step', (due) => this.ring(due)),
      heap: new Heap((a, b) => a.due < b.due),
      dues: new Set(),
    };
    const { timer, heap, dues } = this.alarms;
    if (dues.has(time)) return;
    dues.add(time);
    heap.add({ due: time, position: -1 });
    if (time < timer.due) timer.set(time);
  }

  isEmpty(): boolean {
    return this.state === undefined && !this.alarms?.timer.isSet;
  }

  dispose(): void {
    this.alarms?.timer.cancel();
    releaseState(this.lifecycle, this.state);
  }

  protected initialise(): void {
    this.state = initState(this.lifecycle);
    this.started = true;
  }

  protected saveExtension(): SavedExtension {
    const { started, alarms } = this;
    const state = saveState(this.lifecycle, this.state);
    return { started, state, dues: [...(alarms?.dues ?? [])], timer: alarms?.timer.save() ?? null };
  }

  protected loadExtension(saved: SavedExtension): void {
    this.started = saved.started;
    this.state = loadState(this.lifecycle, saved.state);
    for (const due of saved.dues) this.schedule(due);
    this.alarms?.timer.load(saved.timer);
  }

  private ring(due: number): void {
    if (!this.alarms?.heap.first) return;
    const { timer, heap, dues } = this.alarms;
    heap.remove(this.alarms.heap.first);
    dues.delete(due);
    if (heap.first) timer.set(heap.first.due);
    this.onTimer(due);
  }
}
