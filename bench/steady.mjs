// Memory and disk use of a server whose sink is slower than its senders, and one of whose readers never reads.
//   node bench/steady.mjs [--seconds 600]
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { packProject } from '../dist/catalog/bundle/pack.js';
import { inScratchFolder, serve } from './serving.mjs';

const seconds = Number(parseArgs({ options: { seconds: { type: 'string', default: '600' } } }).values.seconds);
const APP = '/api/apps/steady';
const PERIODS = 10;
const SAMPLES = 30;

const SINK = `
import { setTimeout as sleep } from 'node:timers/promises';
import { sink } from 'millrace/sdk';
export const slow = sink({ name: 'slow', write: (_ctx, { n }) => (Number(n) % 10 === 0 ? sleep(5) : undefined) });`;

const TEXT = `
define stream In (symbol string, n long, step int, note string);
@sink(type='slow') define stream Out (symbol string, n long, mean double, note string);
from In#window.time(10 sec) select symbol, n, avg(n) as mean, note group by symbol insert into Out;
from In select 2147483647 + step as sum insert into Sums;`;

const megabytes = (bytes) => Number((bytes / 2 ** 20).toFixed(1));
const memoryOf = (pid) => 1024 * Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)]));
// Error records are the user's data, and all are kept, so they are counted apart from what must stay flat.
const holdsErrors = (name) => path.basename(path.dirname(name)) === 'errors';
const diskOf = (folder, isCounted) =>
  readdirSync(folder, { recursive: true })
    .filter(isCounted)
    .reduce((sum, name) => sum + (statSync(path.join(folder, name), { throwIfNoEntry: false })?.size ?? 0), 0);

await inScratchFolder(async (folder) => {
  mkdirSync(path.join(folder, 'sink/functions'), { recursive: true });
  writeFileSync(path.join(folder, 'sink/functions/slow.ts'), SINK);
  const process = serve(folder, ['--reader-timeout', '1d']);
  try {
    const server = await process.ready;
    await server.call('PUT /api/bundles/slow', (await packProject(path.join(folder, 'sink'))).bytes);
    await server.call(`PUT ${APP}`, TEXT);
    const stalled = server.open(`GET ${APP}/streams/Out`).on('error', () => {});
    await once(stalled, 'response');

    let [next, isOver] = [0, false];
    const send = async () => {
      while (!isOver) {
        // One event in twenty makes an error record.
        const events = Array.from({ length: 100 }, () => ({
          symbol: `S${next % 100}`,
          n: next,
          step: +(next++ % 20 === 0),
          note: 'x'.repeat(100),
        }));
        await server.call(`POST ${APP}/streams/In`, JSON.stringify(events), { 'idempotency-key': String(next) });
      }
    };
    const senders = Promise.all(Array.from({ length: 4 }, send));

    const data = path.join(folder, 'data');
    console.log('The most in each period, in MB:');
    for (let period = 1; period <= PERIODS; period++) {
      const most = { server: 0, app: 0, disk: 0, errors: 0 };
      for (let sample = 0; sample < SAMPLES; sample++) {
        await Promise.race([senders, sleep((seconds * 1000) / PERIODS / SAMPLES)]);
        const { status } = await server.call(`GET ${APP}/status`);
        if (status.restarts > 0) throw new Error(`The app was restarted: ${status.lastRestart.reason}`);
        const now = {
          server: memoryOf(process.pid),
          app: status.memoryBytes,
          disk: diskOf(data, (name) => !holdsErrors(name)),
          errors: diskOf(data, holdsErrors),
        };
        for (const name in most) most[name] = Math.max(most[name], megabytes(now[name]));
      }
      console.log(
        `${(seconds * period) / PERIODS} s: server ${most.server}, app ${most.app}, disk ${most.disk}, error records ${most.errors}; ${next} events`,
      );
    }
    isOver = true;
    await senders;
    stalled.destroy();
  } finally {
    await process.stop();
  }
});
