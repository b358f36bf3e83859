import { accumulator } from '../../../sdk/index.js';

// These states hold unboxed doubles and find only the highest. A minimum is the highest of the negated values, so
// `sign` is 1 for a maximum and -1 for a minimum. NaN, which ranks above every number, is counted apart.

/** The highest of numbers that never leave. */
class Highest {
  nans = 0;
  size = 0;
  top = Number.NEGATIVE_INFINITY;

  add(value: number): void {
    if (Number.isNaN(value)) {
      this.nans = 1;
    } else {
      this.size = 1;
      if (value > this.top) this.top = value;
    }
  }

  contenders(): number[] {
    return this.size === 0 ? [] : [this.top];
  }
}

/** The highest of numbers that leave oldest first: a ring of those that no later number beats, so highest first. */
class SlidingHighest {
  nans = 0;
  size = 0;
  private head = 0;
  /** Written out, since `fill` costs as much as all else that a new group needs. */
  private ring = [Number.NaN, Number.NaN, Number.NaN, Number.NaN];

  get top(): number {
    return this.ring[this.head] as number;
  }

  add(value: number): void {
    if (Number.isNaN(value)) {
      this.nans++;
      return;
    }
    if (this.size === this.ring.length) this.resize(2 * this.size);
    const { ring, head } = this;
    const mask = ring.length - 1;
    let { size } = this;
    while (size > 0 && (ring[(head + size - 1) & mask] as number) < value) size--;
    ring[(head + size) & mask] = value;
    this.size = size + 1;
  }

  remove(value: number): void {
    if (value === this.top) this.dropTop();
    else if (Number.isNaN(value)) this.nans--;
  }

  contenders(): number[] {
    const { ring, head } = this;
    const values: number[] = [];
    for (let index = 0; index < this.size; index++) values.push(ring[(head + index) & (ring.length - 1)] as number);
    return values;
  }

  private dropTop(): void {
    const { length } = this.ring;
    this.head = (this.head + 1) & (length - 1);
    this.size--;
    if (length > 64 && 8 * this.size < length) this.resize(length >> 1);
  }

  private resize(capacity: number): void {
    const ring = emptyRing(capacity);
    for (const [index, value] of this.contenders().entries()) ring[index] = value;
    this.ring = ring;
    this.head = 0;
  }
}

/** Filling it with NaN makes V8 store raw doubles from the start. */
function emptyRing(capacity: number): number[] {
  return new Array<number>(capacity).fill(Number.NaN);
}

/** Merging and restoring both add again, in order, the values that can still become the result. */
function replaying<State extends Highest | SlidingHighest>(init: () => State, sign: number) {
  const save = (state: State): number[] => {
    const values = state.contenders().map((value) => sign * value);
    return state.nans === 0 ? values : values.concat(emptyRing(state.nans));
  };
  const replay = (state: State, values: readonly number[]): State => {
    for (const value of values) state.add(sign * value);
    return state;
  };
  return {
    init,
    save,
    load: (values: readonly number[]) => replay(init(), values),
    merge: (state: State, later: State) => replay(state, save(later)),
  };
}

/** The result where there is a NaN or no number. */
function unusualResult({ nans, size, top }: Highest | SlidingHighest, sign: number): number | null {
  if (nans === 0) return null;
  return sign > 0 || size === 0 ? Number.NaN : -top;
}

// The two accumulators spell out their hot callbacks, so that each of those meets only one class.

export function runningNumberExtreme(sign: number) {
  return accumulator({
    ...replaying(() => new Highest(), sign),
    add: (state: Highest, value: number) => state.add(sign * value),
    result: (state: Highest) => (state.nans === 0 && state.size > 0 ? sign * state.top : unusualResult(state, sign)),
  });
}

export function slidingNumberExtreme(sign: number) {
  return accumulator({
    ...replaying(() => new SlidingHighest(), sign),
    add: (state: SlidingHighest, value: number) => state.add(sign * value),
    remove: (state: SlidingHighest, value: number) => state.remove(sign * value),
    result: (state: SlidingHighest) =>
      state.nans === 0 && state.size > 0 ? sign * state.top : unusualResult(state, sign),
  });
}
