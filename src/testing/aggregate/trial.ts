import { deserialize, serialize } from 'node:v8';
import { requireSynchronous } from '../../runtime/errors/failure.js';
import { initState, loadState, releaseState, saveState } from '../../runtime/prepared.js';
import { pack, unpack } from '../../runtime/state/packing.js';
import { type Accumulator, type AggregateContext, Decimal, isIntegral, isPlainObject } from '../../sdk/index.js';
import { difference, EXACT, isSame, show, type Tolerance } from '../compare.js';
import type { DirectCall } from '../direct-call.js';
import { describeThrow, isFault } from '../faults.js';
import { describeRow, describeRows } from '../report.js';
import type { Args } from '../site.js';

export type AggregateCall = DirectCall<Accumulator, AggregateContext>;

/** A state, under the name that the steps give it. */
export interface State {
  readonly name: string;
  readonly value: unknown;
}

/** What a result should be, and why. */
export interface Expectation {
  readonly value: unknown;
  readonly because: () => string;
}

/** Ends a trial. With no lines, the aggregate has refused the input, and nothing is shown by that. */
class Ended {
  constructor(readonly lines?: string[]) {}
}

/** The result of a new state that has been given these rows. */
export function recount(call: AggregateCall, rows: readonly Args[]): unknown {
  const state = initState(call);
  try {
    for (const row of rows) apply(call, 'add', state, row);
    return call.checkResult(call.callbacks.result(state));
  } finally {
    releaseState(call, state);
  }
}

function apply(call: AggregateCall, action: 'add' | 'remove', state: unknown, row: Args): unknown {
  const args = call.pass(row);
  return args && requireSynchronous(call.callbacks[action]?.(state, ...args));
}

/** Does to states what the engine would, and writes each step down. */
export class Trial {
  private readonly steps: (() => string)[] = [];
  private readonly states: State[] = [];

  private constructor(
    private readonly call: AggregateCall,
    private readonly tolerance: Tolerance,
  ) {}

  /** Plays a script about these rows. Gives the steps up to a failure, or nothing if there is none. */
  static play(call: AggregateCall, rows: readonly Args[], script: (trial: Trial) => void): string[] | undefined {
    const trial = new Trial(call, toleranceFor(call, rows));
    try {
      try {
        script(trial);
      } finally {
        for (const { value } of trial.states) releaseState(call, value);
      }
      return undefined;
    } catch (error) {
      const ending = error instanceof Ended ? error.lines : [`threw: ${describeThrow(error)}`];
      return ending && [...trial.steps.map((step) => step()), ...ending.map((line) => `  ${line}`)];
    }
  }

  init(rows: readonly Args[] = []): State {
    const state = this.create('init()', () => initState(this.call));
    this.add(state, rows);
    return state;
  }

  add(state: State, rows: readonly Args[]): void {
    for (const row of rows) unlessRefused(() => this.change('add', state, row));
  }

  /** Catches an `add` that returns the next state, as a reducer would. */
  addInPlace(state: State, row: Args): void {
    const { name, value } = state;
    if (typeof value !== 'object' || value === null)
      throw new Ended([`${name} is ${show(value)}, which cannot change`]);
    const before = copyOf(value);
    const returned = unlessRefused(() => this.change('add', state, row));
    const isNextState =
      Object(returned).constructor === value.constructor && Boolean(returned) && !isSame(returned, value, EXACT);
    if (isNextState && before !== value && isSame(before, value, EXACT)) {
      throw new Ended([`returned ${show(returned)}, but ${name} is still ${show(value)}`]);
    }
  }

  remove(state: State, row: Args): void {
    this.change('remove', state, row);
  }

  merge(state: State, later: State): void {
    this.steps.push(() => `merge(${state.name}, ${later.name})`);
    requireSynchronous(this.call.callbacks.merge?.(state.value, later.value));
  }

  /** A state that has got these rows as a batch query gives them: through its cells, which lie after another group's. */
  throughCells(rows: readonly Args[]): State {
    const { cells } = this.call.callbacks;
    const state = this.init();
    if (!cells) return state;
    const { width } = cells;
    const all = new Float64Array(3 * width);
    for (const row of rows) {
      const args = unlessRefused(() => this.call.pass(row));
      if (!args) continue;
      this.steps.push(() => `cells.add(${describeRow(row)})`);
      if (!unlessRefused(() => cells.add(all, width, ...args))) this.add(state, [row]);
      if (all.some((value, at) => value !== 0 && (at < width || at >= 2 * width)))
        throw new Ended([`it wrote outside its own cells, which begin at "at" and number ${width}`]);
    }
    this.steps.push(() => `cells.flush(${state.name})`);
    unlessRefused(() => cells.flush(state.value, all, width));
    return state;
  }

  /** A new state that has been through a snapshot. */
  restore(state: State): State {
    return this.create(`load(save(${state.name}))`, () =>
      loadState(this.call, throughSnapshot(saveState(this.call, state.value))),
    );
  }

  migrate(state: State): State {
    const { callbacks } = this.call;
    const version = callbacks.stateVersion ?? 1;
    return this.create(`migrate(${state.name}, ${version})`, () => {
      const saved = throughSnapshot(saveState(this.call, state.value));
      return loadState(this.call, callbacks.migrate?.(saved as never, version));
    });
  }

  /** The result itself, which is not a copy. */
  read(state: State): unknown {
    return unlessRefused(() => this.result(state));
  }

  /** A copy of the result. One that changes by being read ends the trial, since that breaks another law. */
  readSteady(state: State): unknown {
    const value = copyOf(this.read(state));
    if (!isSame(value, this.read(state), EXACT)) throw new Ended();
    this.steps.pop();
    return value;
  }

  /** Compares a state with a recount of the rows that it should hold. */
  check(state: State, rows: readonly Args[]): void {
    const value = unlessRefused(() => recount(this.call, rows));
    // Zero over zero is NaN, but a rounding error over zero is not.
    if (rows.length === 0 && Number.isNaN(value)) return;
    const because = () => `a recount of ${describeRows(rows)}`;
    this.expect(this.result(state), { value, because });
  }

  /** Compares a state with a copy of an earlier result. */
  checkUnchanged(state: State, value: unknown): void {
    this.expect(this.result(state), { value, because: () => 'as before' });
  }

  expect(actual: unknown, { value, because }: Expectation): void {
    const [expectedLine, actualLine = ''] = difference(value, actual, this.tolerance);
    if (expectedLine) throw new Ended([`${expectedLine}, ${because()}`, actualLine]);
  }

  private result(state: State): unknown {
    this.steps.push(() => `result(${state.name})`);
    return this.call.checkResult(this.call.callbacks.result(state.value));
  }

  private change(action: 'add' | 'remove', state: State, row: Args): unknown {
    this.steps.push(() => `${action}(${state.name}${row.length > 0 ? ', ' : ''}${describeRow(row)})`);
    return apply(this.call, action, state.value, row);
  }

  private create(how: string, make: () => unknown): State {
    const name = 'abcdefgh'.charAt(this.states.length);
    this.steps.push(() => `${name} = ${how}`);
    const state = { name, value: make() };
    this.states.push(state);
    return state;
  }
}

/** A throw where no law is at stake only rules the input out. So does an overflow of the result's type. */
function unlessRefused<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw isFault(error) && !describeThrow(error).startsWith('wrong result') ? error : new Ended();
  }
}

function throughSnapshot(value: unknown): unknown {
  return unpack(deserialize(serialize(pack(value))));
}

/** A result as it is now. One that no snapshot can hold is not copied. */
export function copyOf(result: unknown): unknown {
  try {
    return typeof result === 'object' && result !== null ? throughSnapshot(result) : result;
  } catch {
    return result;
  }
}

/** Rounding errors grow with the largest number that has been in the state, even once it has left. */
function toleranceFor({ type }: AggregateCall, rows: readonly Args[]): Tolerance {
  if (isIntegral(type)) return EXACT;
  return { absolute: 1e-6 * Math.max(1, magnitudeOf(rows)), relative: type.includes('float') ? 1e-6 : 1e-9 };
}

function magnitudeOf(value: unknown): number {
  if (typeof value === 'number' || typeof value === 'bigint' || Decimal.isDecimal(value))
    return Math.abs(Number(value));
  if (isPlainObject(value)) return magnitudeOf(Object.values(value));
  return Array.isArray(value) || value instanceof Map ? Math.max(0, ...Array.from(value.values(), magnitudeOf)) : 0;
}
