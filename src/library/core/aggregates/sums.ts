import { aggregate, Decimal, type Long, toLong } from '../../../sdk/index.js';
import { decimalOfTicks, isExact, ticksOf } from '../../../sdk/small-decimals.js';
import { exactSumCells, wholeSumCells } from './cells.js';
import { ExactSum } from './exact-sum.js';

const doubles = {
  init: () => new ExactSum(),
  add: (sum: ExactSum, value: number) => sum.change(value, 1),
  remove: (sum: ExactSum, value: number) => sum.change(value, -1),
  merge: (sum: ExactSum, later: ExactSum) => sum.merge(later),
  save: (sum: ExactSum) => sum.save(),
  load: ExactSum.from,
  cells: exactSumCells,
};

const meanOf = (sum: ExactSum) => (sum.count === 0 ? null : sum.mean());

/** A sum of whole numbers. It may pass beyond 64 bits as values leave, but cannot be read there. */
class WholeSum {
  count = 0;
  /** The total while it is a safe integer, and otherwise NaN. */
  private small = 0;
  private big = 0n;

  add(value: Long): void {
    if (typeof value !== 'number' || !this.addSmall(value)) this.assign(BigInt(toLong(this.exact() + BigInt(value))));
    this.count++;
  }

  remove(value: Long): void {
    if (typeof value !== 'number' || !this.addSmall(-value)) this.assign(this.exact() - BigInt(value));
    this.count--;
  }

  absorb(count: number, total: bigint): this {
    this.assign(this.exact() + total);
    this.count += count;
    return this;
  }

  total(): Long {
    return Number.isNaN(this.small) ? toLong(this.big) : this.small;
  }

  exact(): bigint {
    return Number.isNaN(this.small) ? this.big : BigInt(this.small);
  }

  /** False, with nothing changed, unless the total is safe both before and after. */
  private addSmall(value: number): boolean {
    const total = this.small + value;
    if (!(Math.abs(total) <= Number.MAX_SAFE_INTEGER)) return false;
    this.small = total;
    return true;
  }

  private assign(total: bigint): void {
    this.big = total;
    this.small = Number.isSafeInteger(Number(total)) ? Number(total) : Number.NaN;
  }
}

/** Adds without ever rounding, however far apart the values are in size. */
const Unrounded = Decimal.clone({ precision: 1e9 });

class DecimalSum {
  count = 0;
  /** The part of the total that came in small values. */
  private ticks = 0;
  private rest = new Unrounded(0);

  change(value: Decimal, sign: 1 | -1): void {
    const ticks = sign * ticksOf(value);
    if (Number.isNaN(ticks)) this.rest = sign > 0 ? this.rest.plus(value) : this.rest.minus(value);
    else if (isExact(this.ticks + ticks)) this.ticks += ticks;
    else {
      this.rest = this.rest.plus(decimalOfTicks(this.ticks));
      this.ticks = ticks;
    }
    this.count += sign;
  }

  absorb(count: number, total: Decimal | string): this {
    this.rest = this.rest.plus(total);
    this.count += count;
    return this;
  }

  total(): Decimal {
    const small = decimalOfTicks(this.ticks);
    return this.rest.isZero() ? small : this.rest.plus(small);
  }
}

const decimals = {
  init: () => new DecimalSum(),
  add: (sum: DecimalSum, value: Decimal) => sum.change(value, 1),
  remove: (sum: DecimalSum, value: Decimal) => sum.change(value, -1),
  merge: (sum: DecimalSum, later: DecimalSum) => sum.absorb(later.count, later.total()),
  save: (sum: DecimalSum) => ({ count: sum.count, total: sum.total().toString() }),
  load: ({ count, total }: { count: number; total: string }) => new DecimalSum().absorb(count, total),
};

const sumOfWholes = aggregate({
  name: 'sum',
  description: 'The exact total of whole numbers, or null of none. A total beyond 64 bits is an error.',
  params: { value: 'whole' },
  returns: 'long',
  examples: [
    { rows: [[1], [null], [2]], result: 3 },
    { rows: [[9007199254740993n], [2]], result: 9007199254740995n },
  ],
  init: () => new WholeSum(),
  add: (sum, value) => sum.add(value),
  remove: (sum, value) => sum.remove(value),
  merge: (sum, later) => sum.absorb(later.count, later.exact()),
  result: (sum) => (sum.count === 0 ? null : sum.total()),
  save: (sum) => ({ count: sum.count, total: sum.exact() }),
  load: ({ count, total }: { count: number; total: bigint }) => new WholeSum().absorb(count, total),
  cells: wholeSumCells,
});

const sumOfDoubles = aggregate({
  name: 'sum',
  description: 'The total, rounded only once, or null of no values.',
  params: { value: 'double' },
  returns: 'double',
  examples: [
    { rows: [[1e17], [3.5], [-1e17]], result: 3.5 },
    { rows: [[null]], result: null },
  ],
  ...doubles,
  result: (sum) => (sum.count === 0 ? null : sum.total()),
});

const sumOfDecimals = aggregate({
  name: 'sum',
  description: 'The exact total of decimals, or null of none.',
  params: { value: 'decimal' },
  returns: 'decimal',
  examples: [{ rows: [[new Decimal('0.1')], [new Decimal('0.2')]], result: new Decimal('0.3') }],
  ...decimals,
  result: (sum) => (sum.count === 0 ? null : new Decimal(sum.total())),
});

const meanOfWholes = aggregate({
  name: 'avg',
  description: 'The average of whole numbers, or null of none. It never overflows.',
  params: { value: 'whole' },
  returns: 'double',
  examples: [
    { rows: [[1], [2]], result: 1.5 },
    { rows: [[2n ** 63n - 1n], [2n ** 63n - 1n]], result: 2 ** 63 },
  ],
  ...doubles,
  add: (sum, value) => (typeof value === 'number' ? sum.change(value, 1) : sum.changeByBigint(value, 1)),
  remove: (sum, value) => (typeof value === 'number' ? sum.change(value, -1) : sum.changeByBigint(value, -1)),
  result: meanOf,
});

const meanOfDoubles = aggregate({
  name: 'avg',
  description: 'The average, or null of no values.',
  params: { value: 'double' },
  returns: 'double',
  examples: [{ rows: [[1.5], [null], [2.5]], result: 2 }],
  ...doubles,
  result: meanOf,
});

const meanOfDecimals = aggregate({
  name: 'avg',
  description: 'The average of decimals, to 80 digits, or null of none.',
  params: { value: 'decimal' },
  returns: 'decimal',
  examples: [{ rows: [[new Decimal('0.1')], [new Decimal('0.2')]], result: new Decimal('0.15') }],
  ...decimals,
  result: (sum) => (sum.count === 0 ? null : Decimal.div(sum.total(), sum.count)),
});

export const sums = [sumOfWholes, sumOfDoubles, sumOfDecimals, meanOfWholes, meanOfDoubles, meanOfDecimals];
