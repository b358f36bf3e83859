import { readFileSync, writeFileSync } from 'node:fs';
import { ManualClock } from 'millrace';
import { expect, it } from 'vitest';
import { lister } from '../support/aggregates.js';
import { start } from '../support/running.js';

const fixture = (name) => new URL(`fixtures/${name}`, import.meta.url);

function feed(run, from, to) {
  for (let id = from; id < to; id++) run.at(10 * id).send(id % 3 === 2 ? 'R' : 'S', [id, 'ab'[id % 2], (id * 7) % 5]);
  return run;
}

/** Each with its app, and the number of events that it had seen. */
const SNAPSHOTS = [
  ['version-1.snapshot', 'version-1.siddhi', 20],
  ['version-2.snapshot', 'version-1.siddhi', 20],
  ['version-2-long.snapshot', 'long-states.siddhi', 60],
];

it.each(SNAPSHOTS)('%s goes on as the app that it was taken from', async (name, app, seen) => {
  const text = readFileSync(fixture(app), 'utf8');
  const unbroken = feed(await start(text, lister(['merge'])), 0, seen);
  // Only for a format that has not been released.
  if (process.env.REWRITE_SNAPSHOT === name) writeFileSync(fixture(name), unbroken.app.snapshot());
  unbroken.log.length = 0;

  const restore = readFileSync(fixture(name));
  const restored = await start(text, { ...lister(['merge']), restore, clock: new ManualClock(unbroken.clock.now()) });
  expect(feed(restored, seen, 2 * seen).log).toEqual(feed(unbroken, seen, 2 * seen).log);
  expect(new Set(restored.log.map(({ stream }) => stream))).toEqual(new Set(text.match(/\bOut\w+/g)));
  expect([...restored.errors, ...restored.warnings]).toEqual([]);
});
