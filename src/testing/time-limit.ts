import { url as debuggerUrl } from 'node:inspector';
import { createContext, Script } from 'node:vm';

/** In milliseconds. */
export const TIME_LIMIT = 500;

const sandbox = createContext({ work: undefined });
const runWork = new Script('work()');

/** False if the work had to be stopped. Time spent at a breakpoint would count, so a debugger lifts the limit. */
export function finishesInTime(work: () => void, limit = TIME_LIMIT): boolean {
  sandbox.work = work;
  try {
    runWork.runInContext(sandbox, { displayErrors: false, timeout: debuggerUrl() ? undefined : limit });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException | null)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    throw error;
  }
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
