import { expect, test } from 'vitest';

import {
  bundlesOf,
  crashImage,
  deploy,
  eventually,
  json,
  refusalOf,
  reopen,
  restarted,
  TOTALS,
  totals,
} from './support.js';
import { survives } from './vices.js';

test('an event that calls process.exit on each replay becomes an error record, for good', async () => {
  const host = await survives('process.exit(3)', /the function test:vice called process.exit\(3\)/);
  const again = await reopen(crashImage(host.folder));
  expect([await totals(again), (await again.errors()).total, again.status().restarts]).toEqual([
    await totals(host),
    1,
    0,
  ]);
});

test('an asynchronous throw restarts the app once, and subscribers stay', async () => {
  const functions = `export function vice(n: number): boolean {
    if (n === 13) Promise.reject(new Error('too late'));
    return true;
  }`;
  const host = await deploy(TOTALS.replace('from In', 'from In[test:vice(n)]'), { functions });
  const seen = [];
  await host.subscribe('In', { events: (events) => void seen.push(...events), ended: () => {} });
  await host.send('In', json([{ n: 13 }, { n: 13 }]));
  const { restarts, lastRestart } = await restarted(host, 1);
  expect([restarts, lastRestart.reason]).toEqual([1, expect.stringMatching(/too late \(.*test.ts:2:\d+\)/)]);
  await host.send('In', json([{ n: 1 }]));
  expect(await totals(host)).toEqual({ events: 3, total: 27 });
  await eventually(() => expect(seen).toEqual(['{"n":13}', '{"n":13}', '{"n":1}']));
});

test('an app that a timer ends each time fails, and a mended version takes over its log', async () => {
  const text = `${TOTALS} from In#window.timeBatch(50) select test:vice(count()) as n insert into Out;`;
  const host = await deploy(text, { functions: 'export function vice(n: number): number { process.exit(1); }' });
  await host.send('In', json([{ n: 5 }]));
  await eventually(() => expect(host.status().restarts).toBeGreaterThan(0));
  expect((await refusalOf(host.query('from Totals select *'))).code).toBe('unavailable');
  await eventually(() => expect(host.status().state).toBe('failed'));
  const bundles = await bundlesOf('export function vice(n: number): number { return n; }');
  expect((await refusalOf(host.replace({ text }, { dryRun: true }))).code).toBe('compile');
  const { changes } = await host.replace({ text, bundles });
  expect([changes[0].outcome, await totals(host)]).toEqual(['rebuilt', { events: 1, total: 5 }]);
});
