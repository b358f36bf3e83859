import type { Accumulator, AggregateContext } from '../../sdk/index.js';
import { requireState, requireSynchronous } from '../errors/failure.js';

type Args = readonly unknown[];

/** How rows leave an aggregate's state. Each way saves something different. */
export function retractionOf({ remove, merge }: Accumulator, { expiry }: AggregateContext) {
  if (remove || expiry === 'never') return undefined;
  return merge && expiry === 'oldest' ? 'merging' : 'recounting';
}

/** Gives an aggregate that has no `remove` one, by remembering its rows. Its arguments are a ticket and then its own. */
export function withRemove(inner: Accumulator, context: AggregateContext): Accumulator {
  const Strategy = retractionOf(inner, context) === 'merging' ? TwoStacks : Recount;
  const states = new States(inner, context);
  const adapter: Accumulator<Retracting, [ticket: number, ...args: Args]> = {
    init: () => new Strategy(states),
    add: (state, ticket, ...args) => state.add(ticket, args),
    remove: (state, ticket) => state.remove(ticket),
    result: (state) => state.result(),
    release: (state) => state.release(),
    save: (state) => state.save(),
    load(saved: Saved) {
      const state = new Strategy(states);
      saved.rows.forEach(([ticket, args], index) => {
        state.add(ticket, args);
        if (index + 1 === saved.older && state instanceof TwoStacks) state.turnOver();
      });
      return state;
    },
  };
  return adapter as Accumulator;
}

interface Saved {
  readonly rows: readonly (readonly [ticket: number, args: Args])[];
  /** How many rows were merged from the right. A restored sum then rounds exactly as the old one would have. */
  readonly older: number;
}

interface Retracting {
  add(ticket: number, args: Args): void;
  remove(ticket: number): void;
  result(): unknown;
  release(): void;
  save(): Saved;
}

/** Makes and ends the states of the user's aggregate. */
class States {
  constructor(
    readonly callbacks: Accumulator,
    private readonly context: AggregateContext,
  ) {}

  /** A new state that covers `rows`, and then the rows of `later` states. */
  of(rows: Iterable<Args>, ...later: unknown[]): unknown {
    const state = requireState(this.callbacks.init(this.context));
    try {
      for (const args of rows) this.add(state, args);
      for (const each of later) if (each !== undefined) requireSynchronous(this.callbacks.merge?.(state, each));
      return state;
    } catch (error) {
      this.release(state);
      throw error;
    }
  }

  add(state: unknown, args: Args): void {
    requireSynchronous(this.callbacks.add(state, ...args));
  }

  release(state: unknown): void {
    if (state !== undefined) this.callbacks.release?.(state);
  }
}

/** Counts again, once a result is wanted after a row has left. */
class Recount implements Retracting {
  private readonly rows = new Map<number, Args>();
  private state: unknown;

  constructor(private readonly states: States) {
    this.state = states.of([]);
  }

  add(ticket: number, args: Args): void {
    if (this.state !== undefined) this.states.add(this.state, args);
    // A row that `add` refuses has to be refused now, and not at each later count.
    else this.states.release(this.states.of([args]));
    this.rows.set(ticket, args);
  }

  remove(ticket: number): void {
    if (this.rows.delete(ticket)) this.release();
  }

  result(): unknown {
    this.state ??= this.states.of(this.rows.values());
    return this.states.callbacks.result(this.state);
  }

  release(): void {
    const { state } = this;
    this.state = undefined;
    this.states.release(state);
  }

  save(): Saved {
    return { rows: [...this.rows], older: 0 };
  }
}

/**
 * Slides in amortised constant time. Newer rows are added to one state. Each older row has a state that covers it and
 * the older rows after it, so the oldest leaves by dropping its state. Those are kept only for the next block of rows
 * and for the start of each later block, or an aggregate that collects its rows would need quadratic memory.
 */
class TwoStacks implements Retracting {
  /** Newest first. */
  private older: Args[] = [];
  /** `covering[i]` covers `older[i]` back to `older[0]`, if it is there. */
  private covering: unknown[] = [];
  private block = 1;
  private newer: Args[] = [];
  private newerState: unknown;

  constructor(private readonly states: States) {
    this.newerState = states.of([]);
  }

  add(_ticket: number, args: Args): void {
    this.states.add(this.newerState, args);
    this.newer.push(args);
  }

  remove(): void {
    if (this.older.length === 0) this.turnOver();
    this.older.pop();
    this.states.release(this.covering.pop());
  }

  result(): unknown {
    const { states, covering } = this;
    if (covering.length === 0) return states.callbacks.result(this.newerState);
    if (covering.at(-1) === undefined) this.cover(covering.length - (covering.length % this.block), 1);
    const whole = states.of([], covering.at(-1), this.newerState);
    try {
      return states.callbacks.result(whole);
    } finally {
      states.release(whole);
    }
  }

  release(): void {
    for (const state of [...this.covering, this.newerState]) this.states.release(state);
  }

  save(): Saved {
    return { rows: [...this.older.toReversed(), ...this.newer].map((args) => [0, args]), older: this.older.length };
  }

  turnOver(): void {
    const fresh = this.states.of([]);
    this.states.release(this.newerState);
    this.newerState = fresh;
    this.older = this.newer.reverse();
    this.newer = [];
    this.covering = this.older.map(() => undefined);
    this.block = this.older.length <= 256 ? 1 : Math.ceil(Math.sqrt(this.older.length));
    this.cover(0, this.block);
  }

  /** Works out the states from `from` on, and keeps the last of every `step`. */
  private cover(from: number, step: number): void {
    const { states, older, covering } = this;
    for (let index = from; index < older.length; index++) {
      covering[index] ??= states.of([older[index] as Args], index > 0 ? covering[index - 1] : undefined);
      if (index % step === 0) continue;
      states.release(covering[index - 1]);
      covering[index - 1] = undefined;
    }
  }
}
