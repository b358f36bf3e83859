import { compile } from 'millrace';
import { onTestFinished } from 'vitest';
import { workspace } from '../../server/support.js';

export { eventually } from '../../support/waiting.js';

export const numbers = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);

/** Whether these are all the numbers below `count`, each at least once. */
export const isEach = (seen, count) => new Set(seen).size === count && seen.every((n) => n >= 0 && n < count);

/** Starts an app for the length of a test, and gathers the events of `In`, their values of n, and all errors. */
export async function running(text, { before, ...options } = {}) {
  const app = await compile(text, { logger: { debug() {}, info() {}, warn() {}, error() {} }, ...options });
  onTestFinished(() => app.stop());
  const [events, seen, errors] = [[], [], []];
  if (app.plan.streams.has('In')) app.on('In', (event) => events.push(event) && seen.push(event.n));
  app.onError(({ message }) => errors.push(message));
  before?.(app);
  await app.start();
  return { app, events, seen, errors };
}

/** A project in which to run commands and servers, for the length of a test. */
export function shopWith(files) {
  const shop = workspace(files);
  onTestFinished(() => shop.close());
  return shop;
}
