import { aggregate, type Long } from '../../../sdk/index.js';
import { grow, leadingBits, productError, QUANTUM_BITS, quantaOf, rounded, toQuanta } from './exact-arithmetic.js';
import { ExactSum, type SavedSum } from './exact-sum.js';

/** Between these sizes, products of values and of their sums neither overflow nor underflow. */
const SMALLEST = 2 ** -400;
const LARGEST = 2 ** 400;

/** A difference below this share of its terms has lost too many digits, and is worked out again exactly. */
const CANCELLATION = 2 ** -8;

/** Values that doubles cannot square exactly. The sums are in quanta and in quanta squared. */
interface Outliers {
  readonly count: number;
  readonly notFinite: number;
  readonly sum: bigint;
  readonly squares: bigint;
}

const NO_OUTLIERS: Outliers = { count: 0, notFinite: 0, sum: 0n, squares: 0n };

interface SavedMoments {
  readonly sum: SavedSum;
  readonly squares: SavedSum;
  readonly remainders: SavedSum;
  readonly outliers: Outliers;
}

/** The exact sums of the values and of their squares. The deviation is `sqrt(n * squares - sum ** 2) / n`. */
export class Moments {
  private readonly sum = new ExactSum();
  private readonly squares = new ExactSum();
  /** What rounding took from each square. Kept apart, each sum usually fits two doubles and stays fast. */
  private readonly remainders = new ExactSum();
  private outliers = NO_OUTLIERS;

  /** Adds a value if `sign` is 1, and removes it if it is -1. */
  change(value: Long, sign: number): void {
    if (typeof value === 'number' && Math.abs(value) < LARGEST && (Math.abs(value) > SMALLEST || value === 0)) {
      const square = value * value;
      this.sum.change(value, sign);
      this.squares.change(square, sign);
      this.remainders.change(productError(value, value, square), sign);
    } else {
      this.addOutliers(outlier(value, sign));
    }
  }

  /** `lost` is the degrees of freedom lost: 0 for a population, and 1 for a sample. */
  deviation(lost = 0): number | null {
    const count = this.sum.count + this.outliers.count;
    if (count <= lost) return null;
    if (this.outliers.count > 0) return this.deviationWithOutliers() * Math.sqrt(count / (count - lost));
    return lost === 0 ? Math.sqrt(this.spread()) / count : Math.sqrt(this.spread() / (count * (count - lost)));
  }

  variance(lost: number): number | null {
    const { count } = this.sum;
    if (this.outliers.count === 0) return count > lost ? this.spread() / (count * (count - lost)) : null;
    const deviation = this.deviation(lost);
    return deviation === null ? null : deviation ** 2;
  }

  save(): SavedMoments {
    const { sum, squares, remainders, outliers } = this;
    return { sum: sum.save(), squares: squares.save(), remainders: remainders.save(), outliers };
  }

  absorb(other: SavedMoments): this {
    this.sum.absorb(other.sum);
    this.squares.absorb(other.squares);
    this.remainders.absorb(other.remainders);
    if (other.outliers.count > 0) this.addOutliers(other.outliers);
    return this;
  }

  private addOutliers(more: Outliers): void {
    const { count, notFinite, sum, squares } = this.outliers;
    this.outliers = {
      count: count + more.count,
      notFinite: notFinite + more.notFinite,
      sum: sum + more.sum,
      squares: squares + more.squares,
    };
  }

  private spread(): number {
    const sum = this.sum.total();
    const scaledSquares = this.sum.count * (this.squares.total() + this.remainders.total());
    const spread = scaledSquares - sum * sum;
    return spread > scaledSquares * CANCELLATION ? spread : this.exactSpread();
  }

  private partsOfSquares(): number[] {
    return [...this.remainders.parts(), ...this.squares.parts()];
  }

  private exactSpread(): number {
    const spread: number[] = [];
    const sum = this.sum.parts();
    for (const part of this.partsOfSquares()) addProduct(spread, this.sum.count, part);
    for (const a of sum) for (const b of sum) addProduct(spread, -a, b);
    return rounded(spread);
  }

  private deviationWithOutliers(): number {
    const { outliers } = this;
    if (outliers.notFinite > 0) return Number.NaN;
    const count = outliers.count + this.sum.count;
    const sum = outliers.sum + quantaOf(this.sum.parts());
    const squares = outliers.squares + (quantaOf(this.partsOfSquares()) << BigInt(QUANTUM_BITS));
    const { leading, shift } = leadingBits(BigInt(count) * squares - sum * sum);
    return (Math.sqrt(leading) / count) * 2 ** (shift / 2 - QUANTUM_BITS);
  }
}

function outlier(value: Long, sign: number): Outliers {
  if (!Number.isFinite(Number(value))) return { ...NO_OUTLIERS, count: sign, notFinite: sign };
  const quanta = toQuanta(value);
  return { count: sign, notFinite: 0, sum: BigInt(sign) * quanta, squares: BigInt(sign) * quanta * quanta };
}

function addProduct(parts: number[], a: number, b: number): void {
  const product = a * b;
  grow(parts, productError(a, b, product));
  grow(parts, product);
}

export const moments = {
  init: () => new Moments(),
  add: (state: Moments, value: Long) => state.change(value, 1),
  remove: (state: Moments, value: Long) => state.change(value, -1),
  merge: (state: Moments, later: Moments) => state.absorb(later.save()),
  save: (state: Moments) => state.save(),
  load: (saved: SavedMoments) => new Moments().absorb(saved),
};

export const deviations = (['whole', 'double'] as const).map((type) =>
  aggregate({
    name: 'stdDev',
    description: 'The population standard deviation: 0 of one value, and null of none.',
    params: { value: type },
    returns: 'double',
    examples: [
      { rows: [[2], [4], [4], [4], [5], [5], [7], [9]], result: 2 },
      { rows: [[1e15 + 1], [1e15 + 3]], result: 1 },
    ],
    ...moments,
    result: (state) => state.deviation(),
  }),
);
