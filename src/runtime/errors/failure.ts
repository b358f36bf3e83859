import type { Call } from '../../plan/expression.js';
import { checkerFor, describeValue, isPromise, messageOf, type Type, ValueError } from '../../sdk/index.js';

/** Says which call an error came from. */
export class CallError extends Error {
  override readonly name = 'CallError';

  constructor(
    readonly call: Call,
    cause: unknown,
  ) {
    super(`${call.site.name}: ${messageOf(cause)}`, { cause });
  }
}

export function blame(call: Call, error: unknown): CallError {
  return error instanceof CallError ? error : new CallError(call, error);
}

/** Runs a callback of this call away from the hot path. */
export function onBehalfOf<T>(call: Call, work: () => T): T {
  try {
    return requireSynchronous(work());
  } catch (error) {
    throw blame(call, error);
  }
}

export function requireSynchronous<T>(result: T): T {
  if (!isPromise(result)) return result;
  // This error is the report; the promise's own rejection must not also end the process.
  result.catch(() => {});
  throw new ValueError(
    'it returned a promise, but callbacks are synchronous; only setup, sources and sinks may be async',
  );
}

/** Checks what an aggregate's `init` gave. A number, say, could never change, and every result would be the first. */
export function requireState(state: unknown): unknown {
  if (typeof state === 'object' && state !== null) return requireSynchronous(state);
  throw new ValueError(
    `init must return an object that add changes in place, such as { total: 0 }, not ${describeValue(state)}`,
  );
}

/** Checks what a user's callback gave against the type that it declared. */
export function resultChecker(type: Type, what = 'result'): (value: unknown) => unknown {
  const check = checkerFor(type);
  return (value) => {
    requireSynchronous(value);
    try {
      return check(value);
    } catch (error) {
      throw new ValueError(`wrong ${what}: ${messageOf(error)}`);
    }
  };
}

export function refuseBigLong(call: Call, parameter: string, value: bigint): never {
  const problem = `${parameter} is ${value}, which no number holds exactly: declare the parameter as 'bigint'`;
  throw new CallError(call, new ValueError(problem));
}
