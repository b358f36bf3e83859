import zlib from 'node:zlib';
import { Consumer, compatibilityPartitioner, Producer, stringSerializers } from '@platformatic/kafka';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { eventually, isEach, numbers, running, shopWith } from './servers/apps.js';
import { startKafka, TIME_LIMITS } from './servers/kafka.js';

let kafka;
beforeAll(async () => {
  kafka = await startKafka();
});
afterAll(() => kafka?.stop());

const client = () => ({
  clientId: 'test',
  bootstrapBrokers: [kafka.address],
  retries: 600,
  retryDelay: 100,
  ...TIME_LIMITS,
});

async function produce(topic, values, more = (n) => ({ partition: n })) {
  // The client misreads a refusal of some partitions, or else repeats them all, so it must meet none.
  await kafka.whenLed(topic);
  const producer = new Producer({ ...client(), idempotent: true, serializers: stringSerializers });
  const messages = values.map((n) => ({ topic, value: JSON.stringify({ event: { n } }), ...more(n) }));
  await producer.send({ messages, acks: -1 }).finally(() => producer.close());
}

async function committed(groupId, topic, partitions = [0]) {
  const consumer = new Consumer({ ...client(), groupId });
  const offsets = await consumer
    .listCommittedOffsets({ topics: [{ topic, partitions }] })
    .finally(() => consumer.close());
  return offsets.get(topic).reduce((sum, offset) => sum + Number(offset), 0);
}

async function recordsIn(topic) {
  const consumer = new Consumer({ ...client(), groupId: 'counter' });
  const ends = await consumer.listOffsets({ topics: [topic] }).finally(() => consumer.close());
  return ends.get(topic).reduce((sum, offset) => sum + Number(offset), 0);
}

const from = (topics, more = '', map = '') =>
  `@source(type='kafka', bootstrap.servers='${kafka.address}', topic.list='${topics}', group.id='${topics}',
    threading.option='single.thread' ${more}, @map(type='json' ${map}))`;
const to = (topic, more = '') =>
  `@sink(type='kafka', bootstrap.servers='${kafka.address}', topic='${topic}' ${more}, @map(type='json'))`;

/** Reads a topic with an app. `seen` gathers the values of n. */
const reading = (topic, more) => running(`${from(topic, more)} define stream In (n int);`);

test.each(['gzip', 'snappy', 'lz4', 'zstd'])("it reads what Kafka's own code has compressed with %s", async (type) => {
  await kafka.createTopic(type, 1, { 'compression.type': type });
  await produce(type, numbers(0, 5000));
  const { seen, errors } = await reading(type);
  await eventually(() => expect([seen, errors]).toEqual([numbers(0, 5000), []]));
});

test.each(['gzip', 'snappy', 'lz4', 'zstd'])("Kafka's own code reads what it has compressed with %s", async (type) => {
  // The broker unpacks what it stores, and takes the events' 100 kB only if they come packed.
  const topic = `packed-${type}`;
  await kafka.createTopic(topic, 1, { 'compression.type': 'gzip', 'max.message.bytes': '20000' });
  const opening = running(`${to(topic, `, optional.configuration='compression.type:${type}'`)}
    define stream Out (n int, text string);`);
  if (type === 'zstd' && !zlib.zstdCompressSync) return expect(opening).rejects.toThrow('needs Node 22.15');
  const { app, errors } = await opening;
  app.input('Out').sendBatch([0, 1].map((n) => ({ n, text: 'ab'.repeat(25_000) })));
  await app.connections.delivered();
  const { events } = await running(`${from(topic)} define stream In (n int, text string);`);
  await eventually(() => expect([events.map(({ text }) => text.length), errors]).toEqual([[50_000, 50_000], []]));
});

test('keys, topics and partitions come from events, and a record that is refused is an error record', async () => {
  await kafka.createTopic('keyed', 3, { 'max.message.bytes': '2000' });
  const { app, errors } =
    await running(`${to('{{topic}}', ", key='{{key}}', optional.configuration='linger.ms:5,acks:all'")}
    define stream Out (topic string, key string, n int, text string);
    ${to('keyed', ", partition.no='{{n}}'")} define stream Placed (n int);`);
  const events = numbers(0, 40).map((n) => ({
    topic: n === 7 ? 'no good' : 'keyed',
    key: `k${n}`,
    n,
    text: n === 9 ? 'x'.repeat(3000) : '',
  }));
  app.input('Out').sendBatch(events);
  app.input('Placed').send({ n: 3 });
  await app.connections.delivered();
  expect(errors.sort()).toEqual([
    expect.stringMatching(/Out: .*cannot be the name of a topic/),
    expect.stringMatching(/Out: .*larger than/),
    expect.stringMatching(/Placed: keyed has no partition/),
  ]);

  const map = ", @attributes(n='$.event.n', key='trp:key', part='trp:partition')";
  const reader = await running(`${from('keyed', '', map)} define stream In (n int, key string, part int);`);
  const expected = events
    .filter(({ n }) => n !== 7 && n !== 9)
    .map(({ n, key }) => ({ n, key, part: compatibilityPartitioner({}, Buffer.from(key)) % 3 }));
  await eventually(() => expect(reader.events.sort((a, b) => a.n - b.n)).toEqual(expected));
});

describe.each([false, true])(
  'when a broker writes only part of a request, with enable.idempotence:%s',
  (idempotent) => {
    async function writing(...topics) {
      const warnings = [];
      const logger = { debug() {}, info() {}, warn: (line) => warnings.push(line), error() {} };
      const settings = `, optional.configuration='enable.idempotence:${idempotent}'`;
      const { app, errors } = await running(
        `${to('{{topic}}', settings)} define stream Out (topic string, n int, text string);`,
        { logger },
      );
      // While time stands still, the sink keeps what it knows of the topics, and never runs out of patience.
      for (const clock of [Date, performance]) vi.spyOn(clock, 'now').mockReturnValue(clock.now());
      onTestFinished(() => vi.restoreAllMocks());
      /** Even numbers go to the first topic, and odd ones to the second. */
      function send(values, text = () => '') {
        app.input('Out').sendBatch(values.map((n) => ({ topic: topics[n % 2], n, text: text(n) })));
        return app.connections.delivered();
      }
      return { send, errors, warnings };
    }

    async function expectRecords(topic, values) {
      vi.restoreAllMocks();
      expect(await recordsIn(topic)).toBe(values.length);
      const { seen } = await reading(topic);
      await eventually(() => expect(seen).toEqual(values));
    }

    test('only the rest is sent again, in order and with no warning', async () => {
      const [steady, remade] = [`steady-${idempotent}`, `remade-${idempotent}`];
      const { send, errors, warnings } = await writing(steady, remade);
      await send([0, 1]);
      await kafka.administer((admin) => admin.deleteTopics({ topics: [remade] }));
      // The broker follows the controller in order, so after this it refuses the topic until the sink has it made again.
      await kafka.createTopic(`after-${remade}`);
      await send([2, 3, 4, 5]);
      await send([6, 7, 8, 9]);
      expect([errors, warnings]).toEqual([[], []]);
      await expectRecords(steady, [0, 2, 4, 6, 8]);
      await expectRecords(remade, [3, 5, 7, 9]);
    });

    test('what follows a refusal is not taken for a repeat', async () => {
      const [roomy, tight] = [`roomy-${idempotent}`, `tight-${idempotent}`];
      await kafka.createTopic(tight, 1, { 'max.message.bytes': '2000' });
      const { send, errors, warnings } = await writing(roomy, tight);
      await send([0, 1]);
      await send([2, 3], () => 'x'.repeat(3000));
      await send([4, 5]);
      expect([errors, warnings]).toEqual([[expect.stringContaining('larger than')], []]);
      await expectRecords(roomy, [0, 2, 4]);
      await expectRecords(tight, [1, 5]);
    });
  },
);

test('a record with no key for a compacted topic is an error record', async () => {
  await kafka.createTopic('compacted', 1, { 'cleanup.policy': 'compact' });
  const { app, errors } = await running(`${to('compacted')} define stream Out (n int);`);
  app.input('Out').send({ n: 1 });
  await app.connections.delivered();
  expect(errors).toEqual([expect.stringMatching(/cannot accept message without key/)]);
});

test('a group shares its partitions, and goes on from what it has committed', async () => {
  await kafka.createTopic('shared', 2);
  const readers = [await reading('shared'), await reading('shared')];
  const group = () =>
    kafka.administer((admin) => admin.describeGroups({ groups: ['shared'] })).then((all) => all.get('shared'));
  await eventually(async () => expect(await group()).toMatchObject({ state: 'STABLE', members: { size: 2 } }));
  await produce('shared', numbers(0, 10));
  await eventually(() => expect(readers.map(({ seen }) => seen.length)).toEqual([5, 5]));
  for (const { app } of readers) await app.stop();
  expect(await committed('shared', 'shared', [0, 1])).toBe(10);

  await produce('shared', [10, 11]);
  const { app, seen } = await reading('shared', ", partition.no.list='1'");
  await eventually(() => expect(seen).toEqual([11]));
  await app.stop();
  expect(await committed('shared', 'shared', [0, 1])).toBe(11);
});

test('a partition that comes back from another member is not read twice, although nothing was committed', async () => {
  await kafka.createTopic('lent', 2);
  const lending = () => reading('lent', ", enable.offsets.commit='false'");
  const { seen } = await lending();
  await produce('lent', [0, 1]);
  await eventually(() => expect(seen).toHaveLength(2));
  const other = await lending();
  await eventually(() => expect(other.seen).toHaveLength(1));
  await other.app.stop();
  await produce('lent', [2, 3]);
  await eventually(() => expect(seen).toEqual(expect.arrayContaining([2, 3])));
  expect(seen.sort()).toEqual([0, 1, 2, 3]);
});

test('a reader of committed records passes over aborted ones and tombstones', async () => {
  await kafka.createTopic('orders');
  const producer = new Producer({
    ...client(),
    idempotent: true,
    transactionalId: 'till',
    serializers: stringSerializers,
  });
  onTestFinished(() => producer.close());
  for (const n of numbers(0, 5)) {
    const transaction = await producer.beginTransaction();
    await transaction.send({ messages: [{ topic: 'orders', value: JSON.stringify({ n }) }] });
    await (n % 2 ? transaction.abort() : transaction.commit());
  }
  await produce('orders', [5, 6], (n) => (n === 5 ? { key: 'gone', value: null } : {}));
  const { seen, errors } = await reading('orders', ", optional.configuration='isolation.level:read_committed'");
  await eventually(() => expect([seen, errors]).toEqual([[0, 2, 4, 6], []]));
});

test('records that Kafka deleted before they were read are reported', async () => {
  await kafka.createTopic('expiring');
  await produce('expiring', [0]);
  const first = await reading('expiring');
  await eventually(() => expect(first.seen).toEqual([0]));
  await first.app.stop();
  await produce('expiring', [1, 2, 3]);
  await kafka.administer((admin) =>
    admin.deleteRecords({ topics: [{ name: 'expiring', partitions: [{ partition: 0, offset: 3n }] }] }),
  );
  const { seen, errors } = await reading('expiring');
  await eventually(() =>
    expect([seen, errors]).toEqual([[3], [expect.stringMatching(/no longer has offset 1 .* goes on from 3/)]]),
  );
});

describe('with TLS and SASL', () => {
  function secured(
    mechanism,
    password,
    trust = `,ssl.truststore.type:PEM,ssl.truststore.location:${kafka.secure.certificate}`,
  ) {
    const login = `sasl.jaas.config:org.apache.kafka.common.security.LoginModule required username="mill" password="${password}";`;
    const both = `type='kafka', bootstrap.servers='${kafka.secure.address}',
      optional.configuration='security.protocol:SASL_SSL,sasl.mechanism:${mechanism},${login}${trust}'`;
    return running(`@sink(${both}, topic='${mechanism}') define stream Out (n int);
      @source(${both}, topic.list='${mechanism}', group.id='${mechanism}') define stream In (n int);`);
  }

  test.each(['PLAIN', 'SCRAM-SHA-512'])('%s carries events', async (mechanism) => {
    await kafka.createTopic(mechanism);
    const { app, seen } = await secured(mechanism, kafka.secure.password);
    app.input('Out').send({ n: 1 });
    await eventually(() => expect(seen).toEqual([1]));
  });

  test('a wrong password or an unknown certificate keeps the app from starting', async () => {
    const { message } = await secured('SCRAM-SHA-512', 'hunter2').catch((error) => error);
    expect(message).toMatch(/did not open: .*authentication/i);
    expect(message).not.toContain('hunter2');
    await expect(secured('PLAIN', kafka.secure.password, '')).rejects.toThrow(/did not open: .*self.signed/);
  });
});

test('nothing is lost when the broker and the server are killed, under run and under serve', async () => {
  const flow = (name) => `${from(`in-${name}`)} define stream In (n int);
    ${to(`out-${name}`)} define stream Out (n int);
    define table Seen (n int);
    from In insert into Out; from In insert into Seen;`;
  const ends = `bootstrap.servers: "${kafka.address}"`;
  const pipeline = (name) => `stages:
  - source: { type: kafka, options: { ${ends}, topic.list: in-${name}, group.id: in-${name} } }
  - sink: { type: kafka, options: { ${ends}, topic: out-${name} } }`;
  const shop = shopWith({ 'app.siddhi': flow('run'), 'copy.yaml': pipeline('copy') });
  const names = ['run', 'copy', 'serve', 'hosted'];
  await Promise.all(names.flatMap((name) => [kafka.createTopic(`in-${name}`, 3), kafka.createTopic(`out-${name}`, 2)]));
  const feed = (values) => Promise.all(names.map((name) => produce(`in-${name}`, values)));
  const outputs = await Promise.all(names.map((name) => reading(`out-${name}`)));
  const arrived = (count) =>
    eventually(() => expect(outputs.map(({ seen }) => isEach(seen, count))).not.toContain(false));

  const runs = ['app.siddhi', 'copy.yaml'].map((file) => shop.start(['run', file]));
  let server = await shop.serve();
  await server.ok('PUT /api/apps/flow', flow('serve'));
  await server.ok('PUT /api/apps/hosted', pipeline('hosted'));
  await feed(numbers(0, 100));
  await arrived(100);
  await feed(numbers(100, 10_000));
  await kafka.restart();
  await feed(numbers(10_000, 20_000));
  await server.stop('SIGKILL');
  await feed(numbers(20_000, 21_000));
  server = await shop.serve();
  await arrived(21_000);

  for (const name of names) expect(await recordsIn(`in-${name}`), `records fed to ${name}`).toBe(21_000);
  const counted = await server.ok(
    'POST /api/apps/flow/query',
    'from Seen select count() as all, distinctCount(n) as different',
  );
  expect(counted).toEqual([{ all: 21_000, different: 21_000 }]);
  for (const { child } of runs) child.kill('SIGTERM');
  await Promise.all([server.stop(), ...runs.map(({ exit }) => exit)]);
  for (const name of names) expect(await committed(`in-${name}`, `in-${name}`, [0, 1, 2]), name).toBe(21_000);
});
