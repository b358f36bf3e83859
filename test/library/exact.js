import { Decimal } from 'millrace/sdk';

// Statistics worked out in decimal with digits to spare, and so by other means than the library's.
const Exact = Decimal.clone({ precision: 3000 });
const Rounded = Decimal.clone({ precision: 40 });

const known = new Map();

/** Through binary, because a double's usual decimal spelling is already rounded. */
function exactly(value) {
  if (!known.has(value)) known.set(value, new Exact(value.toString(2).replace(/^-?/, '$&0b')));
  return known.get(value);
}

const total = (decimals) => Exact.sum(0, ...decimals);
const notFinite = (values) => values.filter((value) => !Number.isFinite(Number(value)));
const plainSum = (values) => values.reduce((a, b) => a + b);

export function exactSum(values) {
  if (values.length === 0) return null;
  if (notFinite(values).length > 0) return plainSum(notFinite(values));
  return total(values.map(exactly)).toNumber();
}

export function exactMean(values) {
  if (values.length === 0) return null;
  if (notFinite(values).length > 0) return plainSum(notFinite(values));
  return Rounded.div(total(values.map(exactly)), values.length).toNumber();
}

export function exactDeviation(values) {
  if (values.length === 0) return null;
  if (notFinite(values).length > 0) return NaN;
  const decimals = values.map(exactly);
  const sum = total(decimals);
  const squares = total(decimals.map((value) => value.times(values.length).minus(sum).pow(2)));
  return Rounded.div(squares, values.length ** 3)
    .sqrt()
    .toNumber();
}

/** Equal but for the last few digits. Zero, null and the numbers that are not finite must match exactly. */
export function nearly(actual, expected) {
  if (Object.is(actual, expected)) return true;
  if (actual === null || !expected || !Number.isFinite(expected)) return false;
  return Math.abs(actual - expected) <= Math.abs(expected) * 1e-12 + Number.MIN_VALUE;
}
