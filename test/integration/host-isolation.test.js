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
} from '../host/support.js';

/** Runs `statement` for one event of a request, and checks that this event alone is lost to the state. */
async function survives(statement, reason, limits = {}) {
  const functions = `export function vice(n: number): boolean {
    if (n === 13) { ${statement}; }
    return true;
  }`;
  const host = await deploy(TOTALS.replace('from In', 'from In[test:vice(n)]'), { functions, limits });
  const send = () => host.send('In', json([{ n: 1 }, { n: 13 }, { n: 2 }]), { key: 'once' });
  await refusalOf(send());
  await eventually(async () => expect((await host.errors()).total).toBe(1));
  expect((await restarted(host, 2)).lastRestart.reason).toMatch(reason);
  expect((await host.errors()).records).toMatchObject([
    { stream: 'In', input: '{"n":13}', message: expect.stringMatching(reason) },
  ]);
  expect([await send(), await totals(host)]).toEqual([
    { accepted: 3, duplicate: true },
    { events: 2, total: 3 },
  ]);
  return host;
}

/** Collecting garbage on a busy machine must not count as being stuck. */
const SMALL = { memory: 200 * 2 ** 20, stall: 600_000 };
const OUT_OF_MEMORY = /more than 200 MB of memory|ran out of memory/;

test.each([
  ['loops', 'for (;;) {}', /the function test:vice was stuck/, { stall: 1000 }],
  ['fills the heap', 'for (const all = []; ; ) all.push({ n: all.length })', OUT_OF_MEMORY, SMALL],
  ['makes one huge array', 'return new Array(2e8).fill(n).length > 0', OUT_OF_MEMORY, SMALL],
  ['fills Buffers', 'for (const all = []; ; ) all.push(Buffer.alloc(1e7, 1))', OUT_OF_MEMORY, SMALL],
  ['aborts', 'process.kill(process.pid, "SIGKILL")', /SIGKILL/, {}],
  ['exits later', 'Promise.resolve().then(() => process.exit(4))', /process.exit\(4\)/, {}],
])('an event for which a function %s becomes an error record', async (_what, statement, reason, limits) => {
  await survives(statement, reason, limits);
});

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
