/** Runs tasks one after another, whether or not they fail. */
export function oneAtATime(): <T>(task: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}

/** Gathers items until `schedule` calls back, and sends them together: a small message costs as much as many. */
export function batching<T>(schedule: (flush: () => void) => void, send: (items: T[]) => void) {
  const items: T[] = [];
  const flush = (): void => {
    if (items.length > 0) send(items.splice(0));
  };
  return (item: T, atOnce = false): void => {
    items.push(item);
    if (atOnce) flush();
    else if (items.length === 1) schedule(flush);
  };
}
