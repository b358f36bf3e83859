import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { checkDeployment, createHost } from '../../dist/host/index.js';
import { folderWith } from '../catalog/support.js';
import { crashImage, deploy, eventually, json, refusalOf, reopen, rows, TOTALS, totals } from './support.js';

test('a request is a JSON array or JSON lines, all or nothing, with exact longs', async () => {
  const host = await deploy(TOTALS);
  const send = (text) => host.send('In', Buffer.from(text));
  expect(await send('[{"n":1},{"n":9007199254740993}]')).toEqual({ accepted: 2, duplicate: false });
  expect(await send('\uFEFF{"n":2}\r\n\r\n{"n":"4"}\r\n')).toMatchObject({ accepted: 2 });
  expect(await send('{\n  "n": 1\n}')).toMatchObject({ accepted: 1 });
  expect(await send('')).toMatchObject({ accepted: 0 });

  const refusals = {
    '[{"n":1},{"n":"many"}]': /^Event 2 of 2: n: .*"many"/,
    '[{"n":1},7]': /^Event 2 of 2: expected a JSON object, got 7/,
    '[{"m":1}]': /^Event 1 of 1: .*none of the members n/,
    '[{"n":1.5}]': /^Event 1 of 1: n: expected long/,
    '{"n":1}\n{"n":': /^Line 2 is not valid JSON/,
    '[{"n":1},': /^The body is not valid JSON/,
  };
  for (const [body, message] of Object.entries(refusals))
    expect(await refusalOf(send(body))).toMatchObject({ code: 'invalid', message: expect.stringMatching(message) });
  expect((await refusalOf(host.send('In', Buffer.from([0x7b, 0xe9])))).message).toMatch(/not UTF-8/);
  expect(await refusalOf(host.send('Inn', json([])))).toMatchObject({
    code: 'not-found',
    message: expect.stringContaining('"In"'),
  });

  expect(await host.query('from Totals select events, total')).toBe('[{"events":5,"total":9007199254741001}]');
  expect((await refusalOf(host.query('from Totals select evnts'))).details.diagnostics).toHaveLength(1);
  const status = await host.freshStatus();
  expect(status).toMatchObject({ state: 'running', restarts: 0, errorRecords: 0, lag: { requests: 0 } });
  expect(status.queries).toMatchObject([{ name: 'totals', count: 5 }]);
  expect(status.streams[0].rate).toBeGreaterThan(0);
});

test('an idempotency key holds for parallel retries and across restarts, up to the limit', async () => {
  const limits = { keys: 3 };
  const host = await deploy(TOTALS, { limits });
  const send = (to, key) => to.send('In', json([{ n: 1 }]), { key });
  const receipts = await Promise.all([send(host, 'a'), send(host, 'a'), send(host, 'a')]);
  expect(receipts.map(({ duplicate }) => duplicate)).toEqual([false, true, true]);
  expect((await refusalOf(host.send('In', json([{ n: 2 }]), { key: 'a' }))).message).toMatch(/other events/);
  await host.checkpoint();
  await send(host, 'b');

  const again = await reopen(crashImage(host.folder), { limits });
  expect([await send(again, 'a'), await send(again, 'b')]).toEqual(Array(2).fill({ accepted: 1, duplicate: true }));
  expect(await totals(again)).toEqual({ events: 2, total: 2 });
  for (const key of ['c', 'd']) await send(again, key);
  expect([(await send(again, 'b')).duplicate, (await send(again, 'a')).duplicate]).toEqual([true, false]);
});

test('a failed on-demand write is refused, and is no error record', async () => {
  const host = await deploy(TOTALS);
  const insert = 'select 7 as id, 1L as events, 2L as total insert into Totals';
  expect(await host.query(insert)).toBe('[]');
  expect(await refusalOf(host.query(insert))).toMatchObject({ code: 'invalid', message: expect.stringMatching(/key/) });
  const again = await reopen(crashImage(host.folder));
  expect([await rows(again, 'from Totals select id'), (await again.errors()).total]).toEqual([[{ id: 7 }], 0]);
});

test('a stalled subscriber misses events, and holds up neither the app nor other subscribers', async () => {
  const host = await deploy('define stream In (text string);');
  const follow = async (gate) => {
    const seen = { events: 0, missed: 0, ended: '' };
    await host.subscribe('In', {
      events: (events) => {
        seen.events += events.length;
        return gate;
      },
      missed: (count) => (seen.missed += count),
      ended: (reason) => (seen.ended = reason),
    });
    return seen;
  };
  let release;
  const [quick, stalled] = [await follow(), await follow(new Promise((resolve) => (release = resolve)))];
  const body = json(Array(10).fill({ text: 'x'.repeat(100_000) }));
  for (let round = 0; round < 20; round++) await host.send('In', body);
  release();
  await eventually(() => expect([quick.events, stalled.events + stalled.missed]).toEqual([200, 200]));
  expect(stalled.missed).toBeGreaterThan(90);
  await host.remove();
  expect([quick.ended, existsSync(host.folder)]).toEqual(['The app was stopped', false]);
});

test('an app that does not compile is refused with its diagnostics, and leaves nothing', async () => {
  const options = { name: 'bad', folder: path.join(folderWith({}), 'app'), log: () => {} };
  const deployment = { text: 'define stream In (n int); from In select m insert into Out;' };
  for (const start of [createHost, checkDeployment]) {
    const refusal = await refusalOf(start(options, deployment));
    expect(refusal).toMatchObject({ code: 'compile', details: { diagnostics: [{ line: 1, column: 42 }] } });
    expect(existsSync(options.folder)).toBe(false);
  }
});
