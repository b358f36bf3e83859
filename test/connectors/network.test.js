// Against real servers on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { sink } from 'millrace/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { eventually, freePort, hosted, running, upTo } from './transports.js';

async function serve(port, handle) {
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body !== undefined) response.writeHead(handle(body, request) ?? 200).end();
  }).listen(port, '127.0.0.1');
  await once(server, 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return stop;
}

async function serveSockets(port, connected) {
  const server = new WebSocketServer({ port, host: '127.0.0.1' }).on('connection', connected);
  await once(server, 'listening');
  const stop = () => {
    for (const client of server.clients) client.terminate();
    server.close();
  };
  onTestFinished(stop);
  return stop;
}

const post = async (url, body, headers) => (await fetch(url, { method: 'POST', body, headers })).status;

test('the HTTP source refuses pages, strangers and bad bodies, and takes all of a request or none', async () => {
  const base = `http://127.0.0.1:${await freePort()}`;
  const { events, errors } = await running(`
    @source(type='http', receiver.url='${base}/a', max.body.size='99', @map(type='json', @attributes('n', 'trp:X-Id')))
    @source(type='http', receiver.url='${base}/b', token='sesame')
    define stream S (n int, id string);`);
  const statuses = [
    await post(`${base}/a`, '[{"n":1},{"n":2}]', { 'x-id': 'a' }),
    await post(`${base}/b`, '{"event":{"n":3,"id":"b"}}', { authorization: 'Bearer sesame' }),
    await post(`${base}/a`, '[{"n":4},{"n":"x"}]'),
    await post(`${base}/b`, '{"n":5,"id":"b"}'),
    await post(`${base}/a`, '{"n":6}', { origin: 'https://example.com' }),
    await post(`${base}/c`, '{"n":7}'),
    (await fetch(`${base}/a`)).status,
    await post(`${base}/a`, ' '.repeat(1e6)),
  ];
  expect(statuses).toEqual([200, 200, 400, 401, 403, 404, 405, 413]);
  expect({ events: events.map(({ n, id }) => id + n), errors }).toEqual({ events: ['a1', 'a2', 'b3'], errors: [] });
});

test('the HTTP source answers only when the sinks have delivered, also across a stop', async () => {
  const url = `http://127.0.0.1:${await freePort()}/in`;
  const order = [];
  let release;
  const slow = sink({
    name: 'slow',
    send: () =>
      new Promise((resolve) => {
        release = resolve;
      }),
  });
  const app = `@source(type='http', receiver.url='${url}') @sink(type='slow') define stream S (n int);`;
  const run = await running(app, { functions: [slow] });
  const answered = post(url, '{"n":1}').then((status) => order.push(status));
  await eventually(() => expect(release).toBeDefined());
  const stopped = run.app.stop();
  order.push(await post(url, '{"n":2}'));
  release();
  await Promise.all([answered, stopped]);
  expect(order).toEqual([503, 200]);
});

test('the HTTP source answers 503 if the host cannot store', async () => {
  const url = `http://127.0.0.1:${await freePort()}/in`;
  const { host, start } = hosted();
  host.stored = () => Promise.reject(new Error('the disk is full'));
  await start(`@source(type='http', receiver.url='${url}') define stream S (n int);`);
  expect(await post(url, '{"n":1}')).toBe(503);
});

test('the HTTP sink outlasts a restart and a 503, and makes an error record of a 400', async () => {
  const port = await freePort();
  const got = [];
  const refusals = new Map([[20, 503]]);
  const handle = (body) => {
    const { n } = JSON.parse(body).event;
    const status = n === 30 ? 400 : refusals.get(n);
    refusals.delete(n);
    if (!status) got.push(n);
    return status;
  };
  const stop = await serve(port, handle);
  const { app, send, errors } = await running(
    `@sink(type='http', publisher.url='http://127.0.0.1:${port}/') define stream S (n int);`,
  );
  send(...upTo(10));
  await app.drain();
  stop();
  send(...upTo(40, 10));
  await eventually(() => expect(app.connections.status()[0].retries).toBeGreaterThan(1));
  await serve(port, handle);
  await app.drain();
  expect(got).toEqual(upTo(40).filter((n) => n !== 30));
  expect(errors).toMatchObject([{ input: { n: 30 }, message: expect.stringContaining('answered 400') }]);
});

test("an event's text stays within its part of a URL or a header", async () => {
  const port = await freePort();
  const got = [];
  await serve(port, (body, { url, headers }) => void got.push([url, headers['x-k'], headers.other, body]));
  const { app, send, errors } = await running(`@sink(type='http', publisher.url='http://127.0.0.1:${port}/a/{{k}}',
    headers="'X-K:{{k}}','Accept:a, b'", batch.size='5') define stream S (k string);`);
  const k = "/?','Other:1";
  send({ k }, { k }, { k: '..' }, { k: 'a\r\nOther: 1' });
  await app.drain();
  expect(got).toEqual([
    [`/a/${encodeURIComponent(k)}`, k, undefined, JSON.stringify([{ event: { k } }, { event: { k } }])],
  ]);
  expect(errors).toHaveLength(2);
});

test('the WebSocket clients connect again after a restart', async () => {
  const port = await freePort();
  const got = [];
  let greeting = 0;
  const connected = (socket, { url }) =>
    url === '/in'
      ? socket.send(`{"n":${greeting++}}`)
      : socket.on('message', (data) => got.push(JSON.parse(data).event.n));
  const stop = await serveSockets(port, connected);
  const from = await running(`@source(type='websocket', url='ws://127.0.0.1:${port}/in') define stream S (n int);`);
  const to = await running(`@sink(type='websocket', url='ws://127.0.0.1:${port}/out') define stream S (n int);`);
  to.send(...upTo(2000));
  await to.app.drain();
  await eventually(() => expect(from.numbers()).toEqual([0]));
  stop();
  to.send(...upTo(4000, 2000));
  await eventually(() => expect(to.app.connections.status()[0].retries).toBeGreaterThan(1));
  await serveSockets(port, connected);
  await to.app.drain();
  await eventually(() => expect(from.numbers()).toEqual([0, 1]));
  expect({ got, errors: [...from.errors, ...to.errors] }).toEqual({ got: upTo(4000), errors: [] });
});

test('the WebSocket servers take and broadcast, and admit only the pages that are named', async () => {
  const [inPort, outPort] = [await freePort(), await freePort()];
  const { app } = await running(`@source(type='websocket-server', port='${inPort}')
    @sink(type='websocket-server', port='${outPort}', allowed.origins='https://example.com', @map(type='csv'))
    define stream S (n int);`);
  const dial = (port, origin) => new WebSocket(`ws://127.0.0.1:${port}`, { origin });
  await expect(once(dial(inPort, 'https://example.com'), 'open')).rejects.toThrow('403');
  const [writer, reader] = [dial(inPort), dial(outPort, 'https://example.com')];
  await Promise.all([once(writer, 'open'), once(reader, 'open')]);
  writer.send('{"n":1}');
  expect(String(await once(reader, 'message').then(([data]) => data))).toBe('1\n');
  const closed = Promise.all([once(writer, 'close'), once(reader, 'close')]);
  await app.stop();
  expect((await closed).map(([code]) => code)).toEqual([1001, 1001]);
});
