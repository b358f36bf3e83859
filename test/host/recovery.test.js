import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { addFiles, folderWith } from '../catalog/support.js';
import { bundlesOf, crashImage, deploy, eventually, json, refusalOf, reopen, rows, TOTALS, totals } from './support.js';

const segments = (folder) => readdirSync(folder).filter((name) => name.endsWith('.log'));
const lastSegment = (folder) => path.join(folder, segments(folder).at(-1));

test('a replay sees the times, timers and writes of the first run', async () => {
  const host = await deploy(`
    define stream In (n int);
    define trigger Start at 'start';
    define table Seen (what string, n long, time long);
    from Start select 'start' as what, 0L as n, triggered_time as time insert into Seen;
    from In select 'event' as what, convert(n, 'long') as n, currentTimeMillis() as time insert into Seen;
    from In#window.timeBatch(30) select 'batch' as what, count() as n, currentTimeMillis() as time insert into Seen;`);
  const batches = async () => (await rows(host, "from Seen on what == 'batch' select sum(n) as n"))[0]?.n;
  const images = [];
  for (let n = 1; n <= 6; n++) {
    await host.send('In', json([{ n }]));
    if (n === 2) await host.query("delete Seen on Seen.what == 'event' and Seen.n == 1");
    if (n === 5) await host.checkpoint();
    if (n % 3 > 0) continue;
    await eventually(async () => expect(await batches()).toBe(n));
    images.push([crashImage(host.folder), await rows(host, 'from Seen select *')]);
  }
  for (const [folder, seen] of images) expect(await rows(await reopen(folder), 'from Seen select *')).toEqual(seen);
});

test('checkpoints keep the log short, and a clean stop leaves none to replay', async () => {
  const host = await deploy(TOTALS, { limits: { checkpointBytes: 5000 } });
  for (let round = 0; round < 40; round++) await host.send('In', json(Array(100).fill({ n: 1 })));
  await eventually(async () => expect((await host.freshStatus()).logBytes).toBeLessThan(5000));
  await host.stop();
  expect([segments(host.folder).length, readFileSync(lastSegment(host.folder)).length]).toEqual([1, 8]);
  expect(await totals(await reopen(host.folder))).toEqual({ events: 4000, total: 4000 });
});

test('a torn end is cut off and reported; damage before it stops the app and changes nothing', async () => {
  const host = await deploy(TOTALS);
  for (const n of [1, 2, 3]) await host.send('In', json([{ n }]));
  const bytes = readFileSync(lastSegment(host.folder));

  const torn = crashImage(host.folder);
  appendFileSync(lastSegment(torn), bytes.subarray(8, 40));
  const mended = await reopen(torn);
  await mended.send('In', json([{ n: 4 }]));
  expect([await totals(mended), mended.logs]).toEqual([{ events: 4, total: 10 }, [expect.stringMatching(/32 bytes/)]]);

  const damaged = crashImage(host.folder);
  bytes[bytes.indexOf('"n":2') + 4] ^= 1;
  writeFileSync(lastSegment(damaged), bytes);
  const failed = await reopen(damaged);
  expect(failed.status()).toMatchObject({
    state: 'failed',
    problem: expect.stringMatching(/\.log is damaged: entry 2/),
  });
  expect([failed.deployment.text, (await refusalOf(failed.send('In', json([])))).code]).toEqual([
    TOTALS,
    'unavailable',
  ]);
  expect(readFileSync(lastSegment(damaged))).toEqual(bytes);

  const headless = crashImage(host.folder);
  rmSync(path.join(headless, 'checkpoint'));
  expect((await refusalOf(reopen(headless))).message).toMatch(/no checkpoint/);
  addFiles(headless, { removed: '' });
  expect(await reopen(headless)).toBeUndefined();
});

test('each part of the log is replayed into the version and the functions that first saw it', async () => {
  const scaled = (factor) => `export function scale(n: bigint): bigint { return n * ${factor}n; }`;
  const text = `${TOTALS.replace('from In', 'from Scaled')} from In select test:scale(n) as n insert into Scaled;`;
  const host = await deploy(
    { text: `define stream Scaled (n long); ${text}`, labels: { number: 1 } },
    { functions: scaled(1) },
  );
  const next = { ...host.deployment, bundles: await bundlesOf(scaled(10)), labels: { number: 2 } };
  await host.send('In', json([{ n: 1 }]));

  expect((await host.replace(next, { dryRun: true })).changes).toContainEqual(
    expect.objectContaining({ id: 'query totals', outcome: 'kept' }),
  );
  const refusal = await refusalOf(
    host.replace({
      ...next,
      text: next.text.replace('events long', 'events long, more int').replace('as events', 'as events, 1 as more'),
    }),
  );
  expect(refusal.code).toBe('refused');
  expect(refusal.details.report.changes).toContainEqual(
    expect.objectContaining({ id: 'table Totals', outcome: 'refused' }),
  );
  await host.send('In', json([{ n: 1 }]));
  expect(host.deployment.labels).toEqual({ number: 1 });

  // No checkpoint can be written while a folder has this name, so the log keeps both versions.
  const obstacle = 'checkpoint.part';
  mkdirSync(path.join(host.folder, obstacle));
  await host.replace(next);
  await host.send('In', json([{ n: 1 }]));
  rmSync(next.bundles[0]);
  rmSync(path.join(host.folder, obstacle), { recursive: true });
  const again = await reopen(crashImage(host.folder));
  for (const each of [host, again])
    expect([await totals(each), each.deployment.labels]).toEqual([{ events: 3, total: 12 }, { number: 2 }]);
  await eventually(() => expect(readdirSync(path.join(again.folder, 'functions'))).toHaveLength(1));
});

test('once a deploy has been answered, a recovery has no need of the old version', async () => {
  const functions = `import { readFileSync } from 'node:fs';
    import { scalar } from 'millrace/sdk';
    export const old = scalar({
      name: 'old', params: { n: 'long' }, returns: 'long', setup: () => void readFileSync('model'), call: (n) => n,
    });`;
  const cwd = folderWith({ model: '' });
  const host = await deploy(`${TOTALS} from In select old(n) as n insert into Out;`, { functions, cwd });
  await host.send('In', json([{ n: 1 }]));
  await host.replace({ text: TOTALS });
  await host.send('In', json([{ n: 2 }]));
  rmSync(path.join(cwd, 'model'));
  expect(await totals(await reopen(crashImage(host.folder), { cwd }))).toEqual({ events: 2, total: 3 });
});
