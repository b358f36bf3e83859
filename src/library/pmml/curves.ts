export type Curve = (x: number) => number;

export const normalDensity = (x: number, mean = 0, deviation = 1): number =>
  Math.exp(-(((x - mean) / deviation) ** 2) / 2) / (deviation * Math.sqrt(2 * Math.PI));

/** The standard normal distribution function, by its Taylor series, to about 1e-15. */
export function normalShare(x: number): number {
  if (!(Math.abs(x) < 8.5)) return (Math.sign(x) + 1) / 2;
  let sum = 0;
  for (let term = x, odd = 3; sum + term !== sum; term *= (x * x) / odd, odd += 2) sum += term;
  return Math.min(1, Math.max(0, 0.5 + sum * normalDensity(x)));
}

export const logistic: Curve = (x) => 1 / (1 + Math.exp(-x));

/** The inverses of the link functions that give a probability. */
export const INVERSE_LINKS = {
  logit: logistic,
  probit: normalShare,
  cloglog: (x) => 1 - Math.exp(-Math.exp(x)),
  loglog: (x) => Math.exp(-Math.exp(-x)),
  cauchit: (x) => 0.5 + Math.atan(x) / Math.PI,
} satisfies Record<string, Curve>;

export const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

/** `values` may be longer than `weights`. */
export function dot(values: ArrayLike<number>, weights: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < weights.length; index++) total += (values[index] as number) * (weights[index] as number);
  return total;
}

export function simplemax(scores: readonly number[]): number[] {
  const total = sum(scores);
  return scores.map((score) => score / total);
}

export function softmax(scores: readonly number[]): number[] {
  const greatest = Math.max(...scores);
  return simplemax(scores.map((score) => Math.exp(score - greatest)));
}

/** The probabilities of ordered categories, from the cumulative ones of all but the last. */
export function fromCumulative(cumulative: readonly number[]): number[] {
  return [...cumulative, 1].map((share, index) => share - (cumulative[index - 1] ?? 0));
}

/** The value at which the weights on either side balance. */
export function median(values: readonly number[], weights: readonly number[] = values.map(() => 1)): number {
  const sorted = values.map((value, index) => ({ value, weight: weights[index] ?? 0 }));
  sorted.sort((a, b) => a.value - b.value);
  let remaining = sum(weights) / 2;
  for (const [index, { value, weight }] of sorted.entries()) {
    remaining -= weight;
    if (remaining <= 0) return remaining === 0 ? (value + (sorted[index + 1]?.value ?? value)) / 2 : value;
  }
  return Number.NaN;
}
