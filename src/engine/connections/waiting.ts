/** How long a stop waits for a connector that does not answer, in milliseconds. */
export const PATIENCE = 5000;

/** Waits for the work, but no longer than the limit. True if it ended in time; its failure is passed on. */
export async function within(limit: number, work: unknown): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  try {
    const timeUp = new Promise<boolean>((resolve) => {
      timer = setTimeout(resolve, limit, false);
    });
    return await Promise.race([Promise.resolve(work).then(() => true), timeUp]);
  } finally {
    clearTimeout(timer);
  }
}

/** Settles as the work does, or rejects as soon as the signal is aborted. */
export function unlessAborted<T>(signal: AbortSignal, work: T | PromiseLike<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Lets callers wait for conditions that are looked at again on each `notify`. */
export class Conditions {
  private readonly waiting: { readonly holds: () => boolean; readonly resolve: () => void }[] = [];

  /** Nothing if it holds already. */
  until(holds: () => boolean): Promise<void> | undefined {
    return holds() ? undefined : new Promise((resolve) => this.waiting.push({ holds, resolve }));
  }

  notify(): void {
    if (this.waiting.length === 0) return;
    for (const waiter of this.waiting.splice(0)) {
      if (waiter.holds()) waiter.resolve();
      else this.waiting.push(waiter);
    }
  }
}

/** Nothing if there is nothing to wait for. */
export function allOf(waits: readonly (Promise<void> | undefined)[]): Promise<void> | undefined {
  return waits.some(Boolean) ? Promise.all(waits).then(() => {}) : undefined;
}

/** As `Promise.all`, but nothing is still under way when it rejects. */
export async function allSettled(work: readonly unknown[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}
