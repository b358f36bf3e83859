// Apps that only publish or only receive visits.
import { compile } from 'millrace';
import { visits } from './data.mjs';
import { costOf } from './timing.mjs';

const STREAM = 'define stream S (visitor string, amount double, item int);';
export const EVENTS = visits(1000).map(({ visitor, amount, item }) => ({ visitor, amount, item }));
// A sink that starts just before its source would say so.
const logger = { debug() {}, info() {}, warn() {}, error: console.error };

export async function publish(annotation, thousands, functions) {
  const app = await compile(`${annotation} ${STREAM}`, { functions, logger });
  await app.start();
  for (let round = 0; round < thousands; round++) {
    for (const event of EVENTS) app.input('S').send(event);
    await app.drain();
  }
  await app.stop();
}

/** Runs until the source has given all the events that `cause` brings about. */
export async function receive(annotation, thousands, cause, functions, stream = STREAM) {
  const app = await compile(`${annotation} ${stream}`, { functions, logger });
  let left = thousands * EVENTS.length;
  const done = new Promise((resolve) => app.on('S', () => --left === 0 && resolve()));
  await app.start();
  await Promise.all([cause?.(), done]);
  await app.stop();
}

/** `work` gets a number of thousands of events. A first, smaller run warms up. */
export function transportRow(name, thousands, work, baseline) {
  let cost;
  async function time() {
    await work(Math.ceil(thousands / 2));
    return (await costOf(() => work(thousands))) / (thousands * EVENTS.length);
  }
  return { name, unit: 'event', measure: () => (cost ??= time()), baseline };
}
