// Times a streaming app. Events are sent one at a time, a millisecond apart, and a listener gets every result.
import { compile, ManualClock } from 'millrace';
import { columnList, START, VISIT_TYPES, visits } from './data.mjs';
import { remembered, steadyCost } from './timing.mjs';

/** How many rows or keys an app holds: usually, and when it is tested for growth. */
export const SIZES = [200, 20_000];
/** A StreamSQL window holds `size` tuples for each group, so it fills only after several times as many events. */
const MOST_FILLS = 10;

export const VISITS = `define stream S (${columnList(VISIT_TYPES)});`;
export const eventsOf = remembered((visitors) => visits(Math.max(8192, 3 * visitors), { visitors }));

/** A started app, and a function that sends it so many more events. */
export async function running(text, events, options) {
  const clock = new ManualClock(START);
  const app = await compile(text, { clock, ...options });
  const seen = { results: 0 };
  app.on('Out', () => seen.results++);
  await app.start();
  const input = app.input('S');
  let sent = 0;
  function send(count) {
    for (const end = sent + count; sent < end; sent++) {
      const event = events[sent % events.length];
      event.ts = START + sent;
      clock.advanceTo(event.ts);
      input.send(event);
    }
  }
  return { app, send, seen };
}

/** The nanoseconds for an event once the state has filled. There are twice as many visitors as `size`. */
export async function eventCost(text, size, events = eventsOf(2 * size)) {
  const { app, send, seen } = await running(text, events);
  send(2 * size);
  for (let fills = 2; seen.results === 0 && fills < MOST_FILLS; fills++) send(size);
  const cost = await steadyCost(send);
  app.flush();
  await app.stop();
  if (seen.results === 0) throw new Error('It gave no results');
  return cost;
}

/** A baseline or a row, from a function that writes a query over `S` for a size of state. */
export function streamRow(name, queryOf, baseline) {
  const measure = remembered((size) => eventCost(`${VISITS} ${queryOf(size)}`, size));
  return { name, unit: 'event', sizes: SIZES, measure, baseline };
}
