// Kafka in to Kafka out: Millrace against the bare client doing the same parse and write, each in a process of its own.
// It needs the broker that .ci/install/brokers.sh installs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Consumer, Producer } from '@platformatic/kafka';
import { startKafka } from '../test/integration/servers/kafka.js';
import { benchCommand } from './options.mjs';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const BARE = fileURLToPath(new URL('kafka/bare.mjs', import.meta.url));
/** The rate is taken after this share of the records, so that it leaves out starting up. */
const WARM_UP = 0.25;
const PROBING_TIME = 4000;
const PAUSE_BETWEEN_PROBES = 2;

const command = benchCommand(['bare', 'run', 'serve'], { rounds: 1, events: 300_000 })
  .option('--cpu', "rates for each second of the copier's processor time")
  .parse();
const { rounds, events, cpu } = command.opts();
const folder = mkdtempSync(join(tmpdir(), 'millrace-bench-'));
const kafka = await startKafka({ optimised: true });
const client = { clientId: 'bench', bootstrapBrokers: [kafka.address], retries: 20, retryDelay: 100 };
const producer = new Producer(client);

const app = (from, to) => `
  @source(type='kafka', bootstrap.servers='${kafka.address}', topic.list='${from}', group.id='${from}', @map(type='json'))
  define stream In (symbol string, price double, volume long, sent double);
  @sink(type='kafka', bootstrap.servers='${kafka.address}', topic='${to}', @map(type='json'))
  define stream Out (symbol string, price double, volume long, sent double);
  from In insert into Out;`;

const node = (args, stderr = 'inherit') =>
  spawn(process.execPath, args, {
    cwd: folder,
    env: { ...process.env, MILLRACE_TOKEN: folder },
    stdio: ['ignore', 'ignore', stderr],
  });

const CONTENDERS = {
  bare: (from, to) => node([BARE, kafka.address, from, to]),
  run(from, to) {
    writeFileSync(join(folder, 'copy.siddhi'), app(from, to));
    return node([MAIN, 'run', 'copy.siddhi'], 'ignore');
  },
  async serve(from, to) {
    const server = node([MAIN, 'serve', '--port', '0', '--data', from], 'pipe');
    let url;
    while (!url) url = /Listening on (http[^"\s]+)/.exec((await once(server.stderr, 'data'))[0])?.[1];
    const headers = { authorization: `Bearer ${folder}` };
    const reply = await fetch(`${url}/api/apps/copy`, { method: 'PUT', headers, body: app(from, to) });
    if (!reply.ok) throw new Error(await reply.text());
    return server;
  },
};

function send(topic, count) {
  const messages = Array.from({ length: count }, (_, n) => {
    const event = { symbol: `S${n % 100}`, price: n / 8, volume: n, sent: performance.now() };
    return { topic, value: Buffer.from(JSON.stringify({ event })) };
  });
  return producer.send({ messages, acks: -1 });
}

/** Seconds of processor time that a process and its children have used. It needs Linux. */
function processorTime(pid) {
  const statOf = (id) => readFileSync(`/proc/${id}/stat`, 'utf8').split(') ')[1].split(' ');
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return [pid, ...children].map(statOf).reduce((sum, stat) => sum + (Number(stat[11]) + Number(stat[12])) / 100, 0);
}

async function rateOf(consumer, topic, pid) {
  const copied = async () => Number((await consumer.listOffsets({ topics: [topic] })).get(topic)[0]);
  let start;
  for (;;) {
    const now = { count: await copied(), time: cpu ? processorTime(pid) : performance.now() / 1000 };
    if (now.count >= events) return (now.count - start.count) / (now.time - start.time);
    if (!start || start.count < events * WARM_UP) start = now;
    await sleep(20);
  }
}

/** From before a record is sent until its copy has been read, with one record under way every few milliseconds. */
async function latenciesOf(consumer, from, to) {
  const offsets = [{ topic: to, partition: 0, offset: BigInt(events) }];
  const stream = await consumer.consume({ topics: [to], mode: 'manual', offsets, autocommit: false });
  const latencies = [];
  stream.on('data', ({ value }) => latencies.push(performance.now() - JSON.parse(value).event.sent));
  let sent = 0;
  for (const end = performance.now() + PROBING_TIME; performance.now() < end; sent++)
    await Promise.all([send(from, 1), sleep(PAUSE_BETWEEN_PROBES)]);
  while (latencies.length < sent) await sleep(20);
  await stream.close();
  return latencies.slice(sent * WARM_UP).sort((a, b) => a - b);
}

async function measure(name, round) {
  const [from, to] = [`${name}-${round}-in`, `${name}-${round}-out`];
  for (const topic of [from, to]) await kafka.createTopic(topic);
  for (let sent = 0; sent < events; sent += 5000) await send(from, Math.min(5000, events - sent));
  const consumer = new Consumer({ ...client, groupId: to, maxWaitTime: 100 });
  const copier = await CONTENDERS[name](from, to);
  try {
    return { rate: await rateOf(consumer, to, copier.pid), latencies: await latenciesOf(consumer, from, to) };
  } finally {
    copier.kill();
    await Promise.all([once(copier, 'exit'), consumer.close()]);
  }
}

try {
  const best = {};
  for (let round = 0; round < rounds; round++) {
    for (const name of command.processedArgs[0]) {
      const result = await measure(name, round);
      if (!(best[name]?.rate > result.rate)) best[name] = result;
    }
  }
  const rows = Object.entries(best).map(([name, { rate, latencies }]) => {
    const percentile = (share) => Number(latencies[Math.floor(latencies.length * share)].toFixed(1));
    const share = best.bare && { '% of bare': Math.round((100 * rate) / best.bare.rate) };
    return [
      name,
      { 'records/s': Math.round(rate), ...share, 'median ms': percentile(0.5), 'p99 ms': percentile(0.99) },
    ];
  });
  console.table(Object.fromEntries(rows));
} finally {
  await producer.close();
  await kafka.stop();
  rmSync(folder, { recursive: true, force: true });
}
