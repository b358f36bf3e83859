import { execFile, execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { crashImage, deploy, json, refusalOf, reopen, TOTALS, totals } from '../host/support.js';

const bench = async (name, ...args) => {
  const file = fileURLToPath(new URL(`../../bench/${name}`, import.meta.url));
  return (await promisify(execFile)(process.execPath, [file, ...args])).stdout;
};

test('kill -9 of a loaded server loses nothing and counts nothing twice', async () => {
  expect(await bench('crashes.mjs', '--rounds', '5', '--seed', '3')).toMatch(/^5 kills lost nothing/);
});

test('replacing an app under load, with 100,000 rows in a window, loses no event', async () => {
  expect(await bench('server.mjs', 'replace')).toMatch(/events were counted once/);
});

test('a disk that takes no more refuses requests, and loses nothing that was acknowledged', async () => {
  const host = await deploy(TOTALS);
  const send = (key) => host.send('In', json(Array(100).fill({ n: 1 })), { key });
  // prlimit is part of util-linux. A write across the limit is cut short, as on a full disk.
  const limitFiles = (bytes) => execFileSync('prlimit', ['--pid', String(host.status().pid), `--fsize=${bytes}:`]);
  await send('a');
  const log = path.join(host.folder, '0000000000000001.log');
  const { size } = statSync(log);
  limitFiles(size + 100);
  expect(await refusalOf(send('b'))).toMatchObject({ code: 'storage', message: `Cannot write ${log}: file too large` });
  expect([statSync(log).size, (await host.freshStatus()).problem]).toEqual([size, expect.stringMatching(/too large/)]);
  limitFiles(20);
  expect((await refusalOf(host.checkpoint())).code).toBe('storage');
  expect(await totals(await reopen(crashImage(host.folder)))).toEqual({ events: 100, total: 100 });

  limitFiles('unlimited');
  expect(await send('b')).toEqual({ accepted: 100, duplicate: false });
  await host.checkpoint();
  expect(await host.freshStatus()).toMatchObject({ problem: undefined, restarts: 0 });
  expect(await totals(await reopen(crashImage(host.folder)))).toEqual({ events: 200, total: 200 });
});
