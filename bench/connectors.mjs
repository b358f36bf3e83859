// Times each mapping and each built-in transport, on loopback and a temporary folder.
//
//   node bench/connectors.mjs [SCALE]
//
// Rates are events for each second of this process's CPU time, which includes the peer's work where there is one.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { Agent, createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compile } from 'millrace';
import { sink, source } from 'millrace/sdk';

const SCALE = Number(process.argv[2] ?? 1);
const STREAM = 'define stream S (symbol string, price double, volume long);';
const TRADES = Array.from({ length: 1000 }, (_, n) => ({ symbol: `S${n}`, price: 10 + n / 8, volume: n * 7 }));
// The inMemory sink starts just before its source, and would say so.
const logger = { debug() {}, info() {}, warn() {}, error: console.error };
const folder = mkdtempSync(join(tmpdir(), 'millrace-bench-'));

async function started(annotation, functions) {
  const app = await compile(`${annotation} ${STREAM}`, { functions, logger });
  await app.start();
  return app;
}

/** `work` gets a number of thousands. A first, smaller run warms up. */
async function time(label, thousands, work) {
  const count = Math.ceil(thousands * SCALE);
  await work(Math.ceil(count / 4));
  const before = process.cpuUsage();
  await work(count);
  const { user, system } = process.cpuUsage(before);
  const rate = Math.round((count * 1e9) / (user + system));
  console.log(`${label.padEnd(44)}${rate.toLocaleString('en').padStart(12)} events/s`);
}

async function publish(annotation, thousands, functions) {
  const app = await started(annotation, functions);
  for (let round = 0; round < thousands; round++) {
    for (const trade of TRADES) app.input('S').send(trade);
    await app.drain();
  }
  await app.stop();
}

/** Runs until the source has given all the events that `cause` brings about. */
async function receive(annotation, thousands, cause, functions) {
  const app = await compile(`${annotation} ${STREAM}`, { functions });
  let left = thousands * 1000;
  const done = new Promise((resolve) => app.on('S', () => --left === 0 && resolve()));
  await app.start();
  await Promise.all([cause?.(), done]);
  await app.stop();
}

async function timeMapping(label, thousands, out, back = out) {
  let messages = [];
  const keep = (_, batch) => {
    messages = batch;
  };
  const functions = [sink({ name: 'kept', mapping: 'passThrough', send: keep })];
  await time(`${label}, writing`, thousands, (n) => publish(`@sink(type='kept', @map(${out}))`, n, functions));
  const replay = (n) =>
    source({
      name: 'given',
      mapping: 'passThrough',
      run(ctx) {
        for (let round = 0; round < n; round++) ctx.deliver(messages);
      },
    });
  await time(`${label}, reading`, thousands, (n) =>
    receive(`@source(type='given', @map(${back}))`, n, undefined, [replay(n)]),
  );
}

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

async function freePort() {
  const server = createServer();
  const port = await listening(server);
  await once(server.close(), 'close');
  return port;
}

await timeMapping('json', 300, "type='json'");
await timeMapping(
  'json, @payload and @attributes',
  300,
  `type='json', @payload("""{"a":{"s":"{{symbol}}"},"p":{{price}},"v":{{volume}}}""")`,
  "type='json', @attributes('a.s', 'p', 'v')",
);
await timeMapping('csv', 300, "type='csv'");
await timeMapping('text', 200, "type='text'");
await timeMapping(
  'text, @payload and regex',
  200,
  "type='text', @payload('{{symbol}} {{price}} {{volume}}')",
  String.raw`type='text', regex.A='(\S+) (\S+) (\d+)', @attributes('A[1]', 'A[2]', 'A[3]')`,
);
await timeMapping('keyvalue', 300, "type='keyvalue'");
await timeMapping('xml', 40, "type='xml'");
await timeMapping(
  'xml, @payload and XPath',
  8,
  `type='xml', @payload("<t s='{{symbol}}'><p>{{price}}</p><v>{{volume}}</v></t>")`,
  "type='xml', @attributes('@s', 'p', 'v')",
);

const fileOf = (n) => `file.uri='${join(folder, `${n}.jsonl`)}'`;
await time('file sink', 300, (n) => publish(`@sink(type='file', ${fileOf(n)})`, n));
await time('file source', 300, (n) => receive(`@source(type='file', ${fileOf(n)}, tailing='false')`, n));
await time('inMemory, sink to source', 300, (n) =>
  receive("@source(type='inMemory', topic='t')", n, () => publish("@sink(type='inMemory', topic='t')", n)),
);

const port = await freePort();
await time('WebSocket, client sink to server source', 60, (n) =>
  receive(`@source(type='websocket-server', port='${port}')`, n, () =>
    publish(`@sink(type='websocket', url='ws://127.0.0.1:${port}')`, n),
  ),
);

const bare = createServer((incoming, response) => incoming.resume().on('end', () => response.end()));
const bareUrl = `http://127.0.0.1:${await listening(bare)}/`;
const agent = new Agent({ keepAlive: true });
await time('bare Node client to bare server, one by one', 4, async (n) => {
  for (let sent = 0; sent < n * 1000; sent++) {
    const body = JSON.stringify(TRADES[sent % 1000]);
    const [response] = await once(request(bareUrl, { method: 'POST', agent }).end(body), 'response');
    await once(response.resume(), 'end');
  }
});
await time('HTTP sink to bare server, one by one', 4, (n) =>
  publish(`@sink(type='http', publisher.url='${bareUrl}')`, n),
);
for (const [size, thousands] of [
  [1, 4],
  [1000, 200],
]) {
  const url = `http://127.0.0.1:${port}/in`;
  await time(`HTTP, sink to source, ${size} a request`, thousands, (n) =>
    receive(`@source(type='http', receiver.url='${url}')`, n, () =>
      publish(`@sink(type='http', publisher.url='${url}', batch.size='${size}')`, n),
    ),
  );
}
agent.destroy();
bare.close();
rmSync(folder, { recursive: true });
