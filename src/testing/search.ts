import { keyOf } from '../sdk/index.js';
import { type Args, columnsAt, type Site } from './site.js';
import { ordinaryValues, zip } from './values.js';

/** Gives whole numbers below a bound. The seed is fixed, so that a failure is the same on every run. */
function seededRandom(): (bound: number) => number {
  let state = 20_240_229;
  return (bound) => {
    state = (state * 48_271) % (2 ** 31 - 1);
    return state % bound;
  };
}

/** The rows that inputs are made of, the simplest first. All are finite. */
export function rowPool(site: Site): Args[] {
  const random = seededRandom();
  const columns = columnsAt(site, ordinaryValues);
  const aligned = zip(columns);
  const mixed = aligned.map(() => columns.map((values) => values[random(values.length)]));
  const [simplest = []] = aligned;
  const withNull = site.args.flatMap(({ parameter, constant }, index) =>
    parameter.nullable && constant === undefined ? [simplest.with(index, null)] : [],
  );
  const samples = site.samples.filter((row) =>
    row.every((value) => typeof value !== 'number' || Number.isFinite(value)),
  );
  return [...new Map([...aligned, ...mixed, ...withNull, ...samples].map((row) => [keyOf(row), row])).values()];
}

/** An input of each length. With `repeats`, every other one draws on only three items. */
export function randomInputs<T>(pool: readonly T[], lengths: readonly number[], repeats = true): T[][] {
  const random = seededRandom();
  const draw = (items: readonly T[], length: number): T[] =>
    items.length > 0 ? Array.from({ length }, () => items[random(items.length)] as T) : [];
  return lengths.map((length, index) => draw(repeats && index % 2 === 1 ? draw(pool, 3) : pool, length));
}

/** The places at which to cut an input in two: all of them, unless it is long. */
export function cutsOf({ length }: readonly unknown[]): number[] {
  return length <= 5 ? Array.from({ length: length + 1 }, (_, cut) => cut) : [0, 1, length >> 1, length - 1, length];
}

/** Gives the lines that show a failure, or nothing. */
type Law<T> = (input: readonly T[]) => string[] | undefined | Promise<string[] | undefined>;

/** Finds an input that breaks a law, and makes it as small as it will go: fewer items, and earlier ones of the pool. */
export async function smallestFailure<T>(
  inputs: Iterable<readonly T[]>,
  pool: readonly T[],
  law: Law<T>,
): Promise<string[] | undefined> {
  for (const input of inputs) {
    const failure = await law(input);
    if (failure) return (await smallerFailure(input, pool, law)) ?? failure;
  }
  return undefined;
}

export function smallerFailure<T>(input: readonly T[], pool: readonly T[], law: Law<T>): Promise<string[] | undefined> {
  return smallestFailure(smallerThan(input, pool), pool, law);
}

function* smallerThan<T>(input: readonly T[], pool: readonly T[]): Generator<T[]> {
  for (let span = input.length >> 1; span >= 1; span >>= 1) {
    for (let start = 0; start < input.length; start += span) yield input.toSpliced(start, span);
  }
  for (const item of new Set(input)) {
    // All copies change together, since it may be the repeat that matters.
    for (const simpler of pool.slice(0, pool.indexOf(item)))
      yield input.map((each) => (each === item ? simpler : each));
  }
}
