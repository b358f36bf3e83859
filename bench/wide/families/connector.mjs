// Every mapping and transport, against Node doing the least that it could. Both ends are in this process, on loopback.
import { once } from 'node:events';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, createServer, request } from 'node:http';
import { sink, source } from 'millrace/sdk';
import { WebSocket, WebSocketServer } from 'ws';
import { missingRows, namesOf } from '../coverage.mjs';
import { logLine } from '../data.mjs';
import { EVENTS, publish, receive, transportRow } from '../transports.mjs';

const HOST = '127.0.0.1';
const TEXTS = EVENTS.map((event) => JSON.stringify(event));
const LINES = `${TEXTS.join('\n')}\n`;

const repeated = (work) => (thousands) => {
  for (let round = 0; round < thousands; round++) work();
};
const spell = () => EVENTS.map((event) => JSON.stringify(event));
const stringify = transportRow('JSON.stringify', 50, repeated(spell));
const parse = transportRow(
  'JSON.parse',
  50,
  repeated(() => TEXTS.map((text) => JSON.parse(text))),
);

function decode(messages, map, count, stream) {
  const run = (ctx) => repeated(() => ctx.deliver(messages))(count);
  const given = source({ name: 'given', mapping: 'passThrough', run });
  return receive(`@source(type='given', @map(${map}))`, count, undefined, [given], stream);
}

function mappingRows(name, thousands, out = `type='${name}'`, back = out) {
  let messages;
  const keep = (_, batch) => {
    messages = batch;
  };
  const write = (count) =>
    publish(`@sink(type='kept', @map(${out}))`, count, [sink({ name: 'kept', mapping: 'passThrough', send: keep })]);
  async function read(count) {
    if (!messages) await write(1);
    await decode(messages, back, count);
  }
  return [
    transportRow(`write ${name}`, thousands, write, stringify),
    transportRow(`read ${name}`, thousands, read, parse),
  ];
}

const LOG_LINES = EVENTS.map((event) => ({ payload: logLine(event) }));
const readLog = (count) =>
  decode(LOG_LINES, "type='weblog'", count, 'define stream S (auth string, request string, bytes long);');

const MAPPINGS = { passThrough: 50, json: 50, csv: 50, text: 50, keyvalue: 50, xml: 20 };
const mappings = [
  transportRow('read weblog', 50, readLog, parse),
  ...Object.entries(MAPPINGS).flatMap(([name, thousands]) => mappingRows(name, thousands)),
  ...mappingRows(
    'json, by template and path',
    50,
    `type='json', @payload("""{"a":{"v":"{{visitor}}"},"p":{{amount}},"i":{{item}}}""")`,
    "type='json', @attributes('a.v', 'p', 'i')",
  ),
  ...mappingRows(
    'text, by template and regex',
    50,
    "type='text', @payload('{{visitor}} {{amount}} {{item}}')",
    String.raw`type='text', regex.A='(\S+) (\S+) (\d+)', @attributes('A[1]', 'A[2]', 'A[3]')`,
  ),
  ...mappingRows(
    'xml, by template and XPath',
    20,
    `type='xml', @payload("<t v='{{visitor}}'><p>{{amount}}</p><i>{{item}}</i></t>")`,
    "type='xml', @attributes('@v', 'p', 'i')",
  ),
];

/** Calls `work` with the port of a server that answers every request, and then closes it. */
async function withServer(work) {
  const server = createServer((incoming, response) => incoming.resume().on('end', () => response.end()));
  await once(server.listen(0, HOST), 'listening');
  return Promise.resolve(work(server.address().port, server)).finally(() => once(server.close(), 'close'));
}
const freePort = () => withServer((port) => port);

const bareHttp = transportRow('bare Node', 2, (thousands) =>
  withServer(async (port) => {
    const agent = new Agent({ keepAlive: true });
    for (let sent = 0; sent < thousands * 1000; sent++) {
      const [response] = await once(
        request({ host: HOST, port, method: 'POST', agent }).end(TEXTS[sent % 1000]),
        'response',
      );
      await once(response.resume(), 'end');
    }
    agent.destroy();
  }),
);

const bareSocket = transportRow('bare ws', 10, (thousands) =>
  withServer(async (port, server) => {
    let left = thousands * 1000;
    const client = new WebSocket(`ws://${HOST}:${port}`);
    new WebSocketServer({ server }).on('connection', (peer) =>
      peer.on('message', (data) => JSON.parse(data) && --left === 0 && peer.close()),
    );
    await once(client, 'open');
    for (let round = 0; round < thousands; round++) for (const text of spell()) client.send(text);
    await once(client, 'close');
  }),
);

/** A sink feeds a source. `settings` gives those of both for a free port. */
function linkRow(name, thousands, settings, baseline) {
  async function work(count) {
    const [from, to] = settings(await freePort());
    await receive(`@source(${to})`, count, () => publish(`@sink(${from})`, count));
  }
  return transportRow(name, thousands, work, baseline);
}

const http = (size) => (port) => [
  `type='http', publisher.url='http://${HOST}:${port}/in', batch.size='${size}'`,
  `type='http', receiver.url='http://${HOST}:${port}/in'`,
];
const webSocket = (port) => [`type='websocket', url='ws://${HOST}:${port}'`, `type='websocket-server', port='${port}'`];

const afresh = (work) => (thousands) => {
  rmSync('out.jsonl', { force: true });
  return work(thousands);
};
const filled = (work) => (thousands) => {
  writeFileSync('in.jsonl', LINES.repeat(thousands));
  return work(thousands);
};
const append = transportRow('bare Node', 50, afresh(repeated(() => appendFileSync('out.jsonl', spell().join('\n')))));
const readLines = transportRow(
  'bare Node',
  50,
  filled(() =>
    readFileSync('in.jsonl', 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ),
);

const transports = [
  transportRow(
    'file sink',
    50,
    afresh((count) => publish("@sink(type='file', file.uri='out.jsonl')", count)),
    append,
  ),
  transportRow(
    'file source',
    50,
    filled((count) => receive("@source(type='file', file.uri='in.jsonl', tailing='false')", count)),
    readLines,
  ),
  transportRow('log sink, to no log', 50, (count) => publish("@sink(type='log')", count), stringify),
  linkRow('inMemory', 50, () => ["type='inMemory', topic='t'", "type='inMemory', topic='t'"], stringify),
  linkRow('http, an event a request', 2, http(1), bareHttp),
  linkRow('http, 1,000 a request', 50, http(1000), parse),
  linkRow('websocket to websocket-server', 10, webSocket, bareSocket),
];

// Those with a broker are timed by `--wide broker`.
const TIMED = ['file', 'log', 'inMemory', 'http', 'websocket', 'websocket-server', 'kafka', 'mqtt', 'rdbms'];

export const rows = [
  ...mappings,
  ...transports,
  ...missingRows(namesOf('mapping'), [...Object.keys(MAPPINGS), 'weblog']),
  ...missingRows(['source', 'sink', 'store'].flatMap(namesOf), TIMED),
];
