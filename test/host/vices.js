import { expect } from 'vitest';
import { deploy, eventually, json, refusalOf, restarted, TOTALS, totals } from './support.js';

/** Runs `statement` for one event of a request, and checks that this event alone is lost to the state. */
export async function survives(statement, reason, limits = {}) {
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
