/** Whether the promise settled in time. Its rejection is passed on. */
export function within(milliseconds: number, promise: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, milliseconds, false);
    promise.then(() => resolve(true), reject).finally(() => clearTimeout(timer));
  });
}

/** Runs tasks one after another, whether or not they fail. */
export function oneAtATime(): <T>(task: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}

/** Gathers items until `schedule` calls back, and sends them together: a message costs far more than its size does. */
export function batching<T>(schedule: (flush: () => void) => void, send: (items: T[]) => void): (item: T) => void {
  const items: T[] = [];
  return (item) => {
    if (items.push(item) === 1) schedule(() => send(items.splice(0)));
  };
}
