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

const SNAPSHOTS = ['version-1.snapshot', 'version-2.snapshot'];

it.each(SNAPSHOTS)('%s goes on as the app that it was taken from', async (name) => {
  const text = readFileSync(fixture('version-1.siddhi'), 'utf8');
  const unbroken = feed(await start(text, lister(['merge'])), 0, 20);
  // Only for a format that has not been released.
  if (process.env.REWRITE_SNAPSHOT === name) writeFileSync(fixture(name), unbroken.app.snapshot());
  unbroken.log.length = 0;

  const restore = readFileSync(fixture(name));
  const restored = await start(text, { ...lister(['merge']), restore, clock: new ManualClock(unbroken.clock.now()) });
  expect(feed(restored, 20, 40).log).toEqual(feed(unbroken, 20, 40).log);
  expect(new Set(restored.log.map(({ stream }) => stream))).toEqual(new Set(text.match(/\bOut\w+/g)));
  expect([...restored.errors, ...restored.warnings]).toEqual([]);
});
