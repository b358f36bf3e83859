// Durable HTTP ingest beside a bare Node server, and the pause of a replacement under load.
//   node bench/server.mjs [ingest] [replace]
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { inScratchFolder, launch, percentile, serve } from './serving.mjs';

const CLIENTS = 8;
const TRIALS = 4;
const TRIAL_TIME = 1200;
const ROWS = 100_000;

const textOf = (rows, selected) => `
define stream Trades (symbol string, price double, volume long);
@PrimaryKey('id') define table Count (id int, events long);
@info(name = 'window') from Trades#window.length(${rows}) select symbol, avg(price) as mean, ${selected} as more
  group by symbol insert into Out;`;
const COUNTING = `@info(name = 'count') from Trades select 1 as id, count() as events update or insert into Count on Count.id == id;`;

const trade = (_, at) => ({ symbol: `S${at % 1000}`, price: ((at * 7919) % 100_000) / 100, volume: at });
const batchOf = (length) => Buffer.from(JSON.stringify(Array.from({ length }, trade)));
const rounded = (value) => Number(value.toFixed(1));

/** Each client sends its next request when the last is answered. Gives the time that each took. */
async function load(server, app, body, isOver) {
  const times = [];
  const client = async () => {
    while (!isOver()) {
      const start = performance.now();
      await server.call(`POST /api/apps/${app}/streams/Trades`, body);
      times.push(performance.now() - start);
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return times;
}

async function ingest(servers) {
  await servers.millrace.call('PUT /api/apps/ingest', textOf(1000, 'max(price)'));
  const table = {};
  for (const size of [1, 100, 1000]) {
    const [body, trials] = [batchOf(size), { millrace: [], bare: [] }];
    for (let trial = 0; trial < TRIALS; trial++) {
      for (const name in trials) {
        const start = performance.now();
        const times = await load(servers[name], 'ingest', body, () => performance.now() - start > TRIAL_TIME);
        // The first trial warms up.
        if (trial > 0) trials[name].push({ times, rate: (1000 * size * times.length) / (performance.now() - start) });
      }
    }
    const rateOf = (name) =>
      percentile(
        trials[name].map(({ rate }) => rate),
        0.5,
      );
    for (const name in trials) {
      const times = trials[name].flatMap(({ times }) => times);
      table[`${name}, batches of ${size}`] = {
        'events a second': Math.round(rateOf(name)),
        'of bare': Number((rateOf(name) / rateOf('bare')).toFixed(2)),
        'median ms': rounded(percentile(times, 0.5)),
        '99th ms': rounded(percentile(times, 0.99)),
      };
    }
  }
  console.table(table);
}

async function replace({ millrace: server }) {
  let edition = 0;
  const deploy = (selected) =>
    server.call('PUT /api/apps/replace', `${textOf(ROWS, selected)} ${COUNTING} -- ${edition++}`);
  await deploy('max(price)');
  for (let sent = 0; sent < ROWS; sent += 10_000)
    await server.call('POST /api/apps/replace/streams/Trades', batchOf(10_000));
  let isOver = false;
  const loading = load(server, 'replace', batchOf(100), () => isOver);
  loading.catch(() => {});
  const pauses = { kept: [], rebuilt: [] };
  for (const selected of ['max(price)', 'sum(volume)', 'sum(volume)', 'min(price)', 'min(price)', 'max(price)']) {
    await sleep(200);
    const { changes, pause } = await deploy(selected);
    pauses[changes.find(({ id }) => id === 'query window').outcome].push(rounded(pause));
  }
  isOver = true;
  const times = await loading;
  const events = ROWS + 100 * times.length;
  assert.deepEqual(await server.call('POST /api/apps/replace/query', 'from Count select events'), [{ events }]);
  console.log(`Replacement with ${ROWS} rows in a window, under load: all ${events} events were counted once.`);
  console.log(`Pauses in ms: state kept ${pauses.kept.join(', ')}; rebuilt ${pauses.rebuilt.join(', ')}.`);
  console.log(`Requests in ms: median ${rounded(percentile(times, 0.5))}, slowest ${rounded(percentile(times, 1))}.`);
}

await inScratchFolder(async (folder) => {
  const processes = [serve(folder), launch(folder, [fileURLToPath(new URL('bare-server.mjs', import.meta.url))])];
  try {
    const [millrace, bare] = await Promise.all(processes.map(({ ready }) => ready));
    const asked = process.argv.slice(2);
    for (const [name, measure] of Object.entries({ ingest, replace }))
      if (asked.length === 0 || asked.includes(name)) await measure({ millrace, bare });
  } catch (error) {
    console.error(processes[0].log());
    throw error;
  } finally {
    await Promise.all(processes.map(({ stop }) => stop()));
  }
});
