import { sink } from 'millrace/sdk';
import mqtt from 'mqtt';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually, isEach, numbers, running, shopWith } from './servers/apps.js';
import { startMosquitto } from './servers/mosquitto.js';

let mosquitto;
beforeAll(async () => {
  mosquitto = await startMosquitto();
});
afterAll(() => mosquitto?.stop());

async function publish(topic, values, flags = { qos: 1 }) {
  const client = await mqtt.connectAsync(mosquitto.url);
  for (let at = 0; at < values.length; at += 20)
    await Promise.all(values.slice(at, at + 20).map((n) => client.publishAsync(topic, JSON.stringify({ n }), flags)));
  await client.endAsync();
}

const end = (kind, topic, more = '') => `@${kind}(type='mqtt', url='${mosquitto.url}', topic='${topic}' ${more})`;
const reading = (topic, more) => running(`${end('source', topic, more)} define stream In (n int);`);

test.each([0, 1, 2])('events go out and come back in order at QoS %i', async (qos) => {
  const quality = `, quality.of.service='${qos}'`;
  const map = ", @map(type='json', @attributes(n='$.event.n', topic='trp:topic'))";
  const { app, events, errors } =
    await running(`${end('sink', `q${qos}/{{room}}/t`, quality)} define stream Out (room string, n int);
    ${end('source', `q${qos}/+/t, other/#`, quality + map)} define stream In (n int, topic string);`);
  app.input('Out').send({ room: '#', n: -1 });
  for (const n of numbers(0, 1500)) app.input('Out').send({ room: `r${n % 2}`, n });
  await eventually(() => expect(events).toHaveLength(1500));
  expect(events).toEqual(numbers(0, 1500).map((n) => ({ n, topic: `q${qos}/r${n % 2}/t` })));
  expect(errors).toEqual([expect.stringContaining('with no "+", "#"')]);
});

test('what is published while an app is stopped waits for it, and what it has had does not come again', async () => {
  const first = await reading('waiting');
  await publish('waiting', [1]);
  await eventually(() => expect(first.seen).toEqual([1]));
  await first.app.stop();
  await publish('waiting', [2, 3]);
  const { seen } = await reading('waiting');
  await eventually(() => expect(seen).toEqual([2, 3]));
});

test('a message is acknowledged only once its results have been delivered', async () => {
  const stuck = sink({
    name: 'stuck',
    write: ({ signal }) => new Promise((_, reject) => signal.addEventListener('abort', reject)),
  });
  const first = await running(`${end('source', 'held')} @sink(type='stuck') define stream In (n int);`, {
    functions: [stuck],
  });
  await publish('held', [1, 2]);
  // If the second comes in a later read, the stuck sink holds it back.
  await eventually(() => expect(first.seen[0]).toBe(1));
  // It has the same id, so it takes the session over. The first may take it back, which repeats a message.
  const { seen } = await reading('held');
  await eventually(() => expect([...new Set(seen)]).toEqual([1, 2]));
});

test('TLS and passwords work, and a wrong one keeps the app from starting', async () => {
  const { url, user, password, certificate } = mosquitto.secure;
  const start = (secret, trust = `, tls.ca.file='${certificate}'`) => {
    const both = `type='mqtt', url='${url}', topic='secret', username='${user}', password='${secret}' ${trust}`;
    return running(`@sink(${both}) define stream Out (n int); @source(${both}) define stream In (n int);`);
  };
  const { app, seen } = await start(password);
  app.input('Out').send({ n: 1 });
  await eventually(() => expect(seen).toEqual([1]));
  await expect(start('hunter2')).rejects.toThrow(/did not open: Connection refused: Not authorized$/);
  await expect(start(password, '')).rejects.toThrow(/did not open: self.signed/);
});

test('nothing is lost when the broker restarts and the server is killed, under run and under serve', async () => {
  const flow = (name, qos) => `@App:name('${name}')
    ${end('source', 'in', `, quality.of.service='${qos}'`)} define stream In (n int);
    ${end('sink', `out/${name}`)} define stream Out (n int);
    define table Seen (n int);
    from In insert into Out; from In insert into Seen;`;
  const shop = shopWith({
    'app.siddhi': flow('run', 1),
    'copy.yaml': `stages:
  - source: { type: mqtt, options: { url: "${mosquitto.url}", topic: in } }
  - sink: { type: mqtt, options: { url: "${mosquitto.url}", topic: out/copy } }`,
  });
  const outputs = await Promise.all(['run', 'copy', 'once', 'often'].map((name) => reading(`out/${name}`)));
  const arrived = (count) =>
    eventually(() => expect(outputs.map(({ seen }) => isEach(seen, count))).not.toContain(false));

  // It is retained, so each gets it when it has subscribed.
  await publish('in', [0], { qos: 2, retain: true });
  for (const file of ['app.siddhi', 'copy.yaml']) shop.start(['run', file]);
  let server = await shop.serve();
  await server.ok('PUT /api/apps/often', flow('often', 1));
  await server.ok('PUT /api/apps/once', flow('once', 2));
  await arrived(1);
  await publish('in', numbers(1, 600), { qos: 2 });
  await mosquitto.restart();
  await publish('in', numbers(600, 1200), { qos: 2 });
  await server.stop('SIGKILL');
  await publish('in', numbers(1200, 1300), { qos: 2 });
  server = await shop.serve();
  await arrived(1300);
  expect(await server.ok('POST /api/apps/once/query', 'from Seen select count() as n')).toEqual([{ n: 1300 }]);
});
