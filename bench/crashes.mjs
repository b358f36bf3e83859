// Kills a loaded server at seeded random moments, and checks after each that nothing was lost or counted twice.
//   node bench/crashes.mjs [--rounds 200] [--seed 1]
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { inScratchFolder, serve } from './serving.mjs';

const { values: flags } = parseArgs({
  options: { rounds: { type: 'string', default: '10' }, seed: { type: 'string', default: '1' } },
});
const APP = '/api/apps/ledger';
const BATCH = 50;

let seed = Number(flags.seed);
function random() {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed / 2 ** 32;
}

/** Each version stamps events with its edition, and every other one changes an aggregate, which is then rebuilt. */
const textOf = (edition) => `
define stream In (client int, n long, step int);
@PrimaryKey('client') define table Totals (client int, events long, total long);
@PrimaryKey('client') define table Recent (client int, total long, extreme long);
@PrimaryKey('edition') define table Stamps (edition int, events long);
@info(name = 'totals') from In select client, count() as events, sum(n) as total group by client
  update or insert into Totals on Totals.client == client;
partition with (client of In) begin
  @info(name = 'recent') from In#window.length(${BATCH}) select client, sum(n) as total, ${edition % 2 ? 'min' : 'max'}(n) as extreme
    update or insert into Recent on Recent.client == client;
end;
@info(name = 'stamp') from In select ${edition} as edition insert into Stamped;
@info(name = 'stamps') from Stamped select edition, count() as events group by edition
  update or insert into Stamps on Stamps.edition == edition;
@info(name = 'overflow') from In select 2147483647 + step as sum insert into Sums;`;

/** Each sends 1, 2, 3… in batches, and keeps to one batch until that is acknowledged. */
const clients = Array.from({ length: 4 }, (_, id) => ({ id, acknowledged: 0 }));
const seen = { deploys: 0, duplicates: 0, inDeploy: 0, inCheckpoint: 0, inStart: 0 };
let edition = 0;
/** The counts of editions that are known to have been replaced. */
let closedStamps = [];

const rows = (server, query) => server.call(`POST ${APP}/query`, query);
const stampsBefore = (server, later) => rows(server, `from Stamps on edition < ${later} select * order by edition`);

async function sendNext(server, client) {
  const { id, acknowledged } = client;
  // The first event of each batch also makes one error record.
  const events = Array.from({ length: BATCH }, (_, at) => ({
    client: id,
    n: acknowledged + at + 1,
    step: +(at === 0),
  }));
  const headers = { 'idempotency-key': `${id}-${acknowledged}` };
  const { duplicate } = await server.call(`POST ${APP}/streams/In`, JSON.stringify(events), headers);
  client.acknowledged += BATCH;
  if (duplicate) seen.duplicates++;
}

async function deployNext(server) {
  await server.call(`PUT ${APP}`, textOf(edition + 1));
  edition++;
  seen.deploys++;
  closedStamps = await stampsBefore(server, edition);
}

async function verify(server) {
  const { version } = await server.call(`GET ${APP}/status`);
  assert.ok([edition, edition + 1].includes(version), `edition ${edition} was acknowledged, but ${version} runs`);
  assert.deepEqual(await stampsBefore(server, (closedStamps.at(-1)?.edition ?? 0) + 1), closedStamps);
  edition = version;

  const before = await rows(server, 'from Totals select * order by client');
  for (const { id, acknowledged } of clients) {
    const events = before.find(({ client }) => client === id)?.events ?? 0;
    assert.ok([0, BATCH].includes(events - acknowledged), `${acknowledged} were acknowledged, but ${events} counted`);
  }
  // The retries, and then a batch that is surely new to the version that runs.
  for (let turn = 0; turn < 2; turn++) await Promise.all(clients.map((client) => sendNext(server, client)));
  const sumTo = (n) => (n * (n + 1)) / 2;
  assert.deepEqual(
    await rows(server, 'from Totals select * order by client'),
    clients.map(({ id, acknowledged: n }) => ({ client: id, events: n, total: sumTo(n) })),
  );
  assert.deepEqual(
    await rows(server, 'from Recent select * order by client'),
    clients.map(({ id, acknowledged: n }) => ({
      client: id,
      total: sumTo(n) - sumTo(n - BATCH),
      extreme: edition % 2 ? n - BATCH + 1 : n,
    })),
  );
  const { total } = await server.call(`GET ${APP}/errors?limit=1`);
  assert.equal(total, allAcknowledged() / BATCH, 'error records');
}

function allAcknowledged() {
  return clients.reduce((sum, { acknowledged }) => sum + acknowledged, 0);
}

async function loadAndKill(process, server) {
  const busy = new Set();
  let isKilled = false;
  const repeat = async (name, pause, step) => {
    try {
      while (!isKilled) {
        if (pause) await sleep(pause);
        busy.add(name);
        await step();
        busy.delete(name);
      }
    } catch (error) {
      if (!isKilled) throw error;
    }
  };
  const load = Promise.all([
    ...clients.map((client) => repeat(client, 0, () => sendNext(server, client))),
    repeat('inDeploy', 20 + random() * 200, () => deployNext(server)),
    repeat('inCheckpoint', 5 + random() * 300, () => server.call(`POST ${APP}/checkpoint`)),
  ]);
  await Promise.race([load, sleep(20 + random() * 600)]);
  isKilled = true;
  for (const name of ['inDeploy', 'inCheckpoint']) if (busy.has(name)) seen[name]++;
  await process.stop('SIGKILL');
  await load;
}

await inScratchFolder(async (folder) => {
  const rounds = Number(flags.rounds);
  let startTime = 0;
  for (let round = 0; round <= rounds; round++) {
    const [start, process] = [performance.now(), serve(folder)];
    try {
      if (round > 0 && round < rounds && random() < 0.15) {
        await sleep(startTime * (0.5 + random() / 2));
        seen.inStart++;
        continue;
      }
      const server = await process.ready;
      startTime = performance.now() - start;
      await (round === 0 ? deployNext(server) : verify(server));
      if (round < rounds) await loadAndKill(process, server);
    } catch (error) {
      console.error(`Round ${round} of seed ${flags.seed} failed. The server's log:\n${process.log()}`);
      throw error;
    } finally {
      await process.stop('SIGKILL');
    }
  }
  console.log(
    `${rounds} kills lost nothing: ${seen.inDeploy} in a deploy, ${seen.inCheckpoint} in a checkpoint, ${seen.inStart} in a start.`,
    `${allAcknowledged()} events, ${seen.deploys} deploys, ${seen.duplicates} retries that were already stored.`,
  );
});
