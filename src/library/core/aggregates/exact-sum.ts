import { fromQuanta, grow, quantaOf, rounded, sumError, toQuanta } from './exact-arithmetic.js';

/** Below this, doubles can be added for ever without overflow. */
const HUGE = 2 ** 900;

/** The stored form of a sum. Its finite values add up to exactly `parts` plus `quanta`. */
export interface SavedSum {
  readonly count: number;
  readonly parts: readonly number[];
  readonly quanta: bigint;
  readonly nans: number;
  readonly infinities: number;
  readonly negativeInfinities: number;
}

/** A total that two doubles cannot hold. */
class Spill {
  /** The total of the finite values as an expansion, while `quanta` is 0. */
  parts: number[] = [];
  /** The same total, while it is huge. */
  quanta = 0n;
  nans = 0;
  infinities = 0;
  negativeInfinities = 0;

  get fitsTwoDoubles(): boolean {
    return this.parts.length <= 2 && this.quanta === 0n && this.nans + this.infinities + this.negativeInfinities === 0;
  }

  change(value: number, sign: number): void {
    if (Math.abs(value) < HUGE && this.quanta === 0n) grow(this.parts, sign * value);
    else if (Number.isFinite(value)) this.addQuanta(toQuanta(sign * value));
    else if (value > 0) this.infinities += sign;
    else if (value < 0) this.negativeInfinities += sign;
    else this.nans += sign;
  }

  addQuanta(quanta: bigint): void {
    this.quanta += quanta + quantaOf(this.parts);
    this.parts = [];
    if (Math.abs(fromQuanta(this.quanta)) >= HUGE) return;
    while (this.quanta !== 0n) {
      const part = fromQuanta(this.quanta);
      grow(this.parts, part);
      this.quanta -= toQuanta(part);
    }
  }

  total(): number {
    if (this.nans > 0 || (this.infinities > 0 && this.negativeInfinities > 0)) return Number.NaN;
    if (this.infinities > 0) return Number.POSITIVE_INFINITY;
    if (this.negativeInfinities > 0) return Number.NEGATIVE_INFINITY;
    return this.quanta === 0n ? rounded(this.parts) : fromQuanta(this.quanta);
  }
}

/**
 * A sum of doubles that is rounded only when it is read, so a value that is removed leaves no trace. Nearly always
 * the total is exactly `high + low`, at the cost of a few additions.
 */
export class ExactSum {
  count = 0;
  /** NaN while there is a spill, which sends every change to the slow path without a test of its own. */
  private high = 0;
  private low = 0;
  private spill: Spill | undefined = undefined;

  static from(saved: SavedSum): ExactSum {
    const sum = new ExactSum();
    sum.absorb(saved);
    return sum;
  }

  /** Adds a value if `sign` is 1, and removes it if it is -1. */
  change(value: number, sign: number): void {
    this.count += sign;
    const term = sign * value;
    const sum = this.high + term;
    const error = sumError(this.high, term, sum);
    if (error === 0 || this.addToLow(error)) this.high = sum;
    else this.changeSpill(value, sign);
  }

  /** As `change`, for a long that no single double holds. */
  changeByBigint(value: bigint, sign: number): void {
    const nearest = Number(value);
    this.change(nearest, sign);
    this.change(Number(value - BigInt(nearest)), sign);
    this.count -= sign;
  }

  total(): number {
    return this.spill === undefined ? this.high + this.low : this.spill.total();
  }

  mean(): number {
    const total = this.total();
    return Number.isFinite(total) ? total / this.count : this.meanBeyondRange(total);
  }

  /** The total as an expansion. It is whole only while every value is finite and the total is not huge. */
  parts(): readonly number[] {
    if (this.spill !== undefined) return this.spill.parts;
    const parts: number[] = [];
    grow(parts, this.low);
    grow(parts, this.high);
    return parts;
  }

  save(): SavedSum {
    const { count, high, low, spill } = this;
    if (spill !== undefined) return { ...spill, count, parts: [...spill.parts] };
    return { count, parts: [low, high], quanta: 0n, nans: 0, infinities: 0, negativeInfinities: 0 };
  }

  merge(other: ExactSum): void {
    if (other.spill === undefined) this.addParts(other.count, other.low, other.high);
    else this.absorbSpill(other.save());
  }

  absorb(other: SavedSum): void {
    const { count, parts, quanta, nans, infinities, negativeInfinities } = other;
    if (parts.length === 2 && quanta === 0n && nans + infinities + negativeInfinities === 0)
      this.addParts(count, parts[0] as number, parts[1] as number);
    else this.absorbSpill(other);
  }

  private addParts(count: number, low: number, high: number): void {
    this.change(high, 1);
    this.change(low, 1);
    this.count += count - 2;
  }

  private absorbSpill(other: SavedSum): void {
    const spill = this.spilled();
    for (const part of other.parts) spill.change(part, 1);
    if (other.quanta !== 0n) spill.addQuanta(other.quanta);
    spill.nans += other.nans;
    spill.infinities += other.infinities;
    spill.negativeInfinities += other.negativeInfinities;
    this.count += other.count;
    this.reclaim(spill);
  }

  /** False, with nothing changed, if that would round. */
  private addToLow(error: number): boolean {
    const sum = this.low + error;
    if (sumError(this.low, error, sum) !== 0) return false;
    this.low = sum;
    return true;
  }

  private changeSpill(value: number, sign: number): void {
    const spill = this.spilled();
    spill.change(value, sign);
    this.reclaim(spill);
  }

  private spilled(): Spill {
    if (this.spill === undefined) {
      this.spill = new Spill();
      this.spill.change(this.low, 1);
      this.spill.change(this.high, 1);
      this.high = Number.NaN;
    }
    return this.spill;
  }

  private reclaim(spill: Spill): void {
    if (!spill.fitsTwoDoubles) return;
    this.high = spill.parts.pop() ?? 0;
    this.low = spill.parts.pop() ?? 0;
    this.spill = undefined;
  }

  /** Finite values have a finite mean, even where their total overflows. */
  private meanBeyondRange(total: number): number {
    const { count, parts, quanta, nans, infinities, negativeInfinities } = this.save();
    if (nans + infinities + negativeInfinities > 0) return total;
    return fromQuanta((quanta + quantaOf(parts)) / BigInt(count));
  }
}
