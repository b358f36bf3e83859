import { url as debuggerUrl } from 'node:inspector';
import { finishesWithin } from '../sdk/index.js';

/** In milliseconds. */
export const TIME_LIMIT = 500;
/** In milliseconds. Long enough that a busy machine is not taken for an endless loop. */
const PATIENCE = 5000;

/** False if the work had to be stopped. Time spent at a breakpoint would count, so a debugger lifts the limit. */
export function finishesInTime(work: () => void, limit = TIME_LIMIT): boolean {
  return finishesWithin(work, debuggerUrl() ? undefined : limit);
}

export class EndlessError extends Error {
  constructor(what: string, patience = PATIENCE) {
    super(`${what} was stopped after ${patience} ms. Is there an endless loop?`);
  }
}

/** Gives what the work returns, or throws if it seems never to end. */
export function patiently<T>(work: () => T, patience = PATIENCE): T {
  let result: T | undefined;
  const keepResult = (): void => {
    result = work();
  };
  if (!finishesInTime(keepResult, patience)) throw new EndlessError('it', patience);
  return result as T;
}

/** The first input that `test` has a result for. A limit on each would cost too much, so one covers as many as fit. */
export function findPatiently<T, R>(
  inputs: readonly T[],
  test: (input: T) => R | undefined,
  describe: (input: T) => string,
): { input: T; result: R } | undefined {
  let found: { input: T; result: R } | undefined;
  let next = 0;
  const search = (): void => {
    for (const input of inputs.slice(next)) {
      const result = test(input);
      if (result !== undefined) {
        found = { input, result };
        return;
      }
      next++;
    }
  };
  for (let first = next; !finishesInTime(search, PATIENCE); first = next) {
    if (next === first) throw new EndlessError(describe(inputs[next] as T));
  }
  return found;
}

/** The milliseconds that some work takes, whether or not it throws: the better of two tries, to discount pauses. */
export function durationOf(work: () => void): number {
  let best = Number.POSITIVE_INFINITY;
  const timed = (): void => {
    const start = performance.now();
    try {
      work();
    } catch {
      // Only the time matters here.
    }
    best = Math.min(best, performance.now() - start);
  };
  finishesInTime(() => [timed(), timed()]);
  return best;
}
