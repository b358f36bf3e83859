// What needs no server. The rest is in test/integration/.
import { compile } from 'millrace';
import { store } from 'millrace/sdk';
import { expect, test } from 'vitest';
import { project } from '../cli/millrace.js';

const KAFKA = "type='kafka', bootstrap.servers='127.0.0.1:9092'";
const kafkaSource = (more) => `@source(${KAFKA}, topic.list='t', group.id='g', ${more}) define stream S (n int);`;
const configured = (text) => kafkaSource(`optional.configuration='${text}'`);
const mqtt = (kind, more) => `@${kind}(type='mqtt', url='tcp://127.0.0.1:1883', ${more}) define stream S (n int);`;
const URL = 'jdbc:postgresql://127.0.0.1/db';
const rdbms = (more, columns = 'n int') => `@store(type='rdbms', ${more}) define table T (${columns});`;

test.each([
  kafkaSource(
    "threading.option='partition.wise', partition.no.list='0,1,', seq.enabled='false', is.binary.message='false'",
  ),
  configured(
    'auto.offset.reset:latest, max.poll.records:10,fetch.max.wait.ms:5,enable.auto.commit:true,auto.commit.interval.ms:9',
  ),
  configured('max.partition.fetch.bytes:9,receive.buffer.bytes:9,retry.backoff.ms:9,metadata.max.age.ms:9'),
  configured(
    'security.protocol:SASL_SSL,sasl.mechanism:PLAIN,sasl.jaas.config:Module required username="a" password="b,c:d";',
  ),
  `@sink(${KAFKA}, topic='{{n}}', partition.no='{{n}}', optional.configuration='producer.type:async,batch.size:200') define stream S (n int);`,
  mqtt(
    'source',
    "topic='a/+/b, #', clean.session='true', quality.of.service='1', keep.alive='60', connection.timeout='30'",
  ),
  mqtt('sink', "topic='a/{{n}}', clean.session='true', message.retain='false', quality.of.service='{{n}}'"),
  rdbms(
    `jdbc.url='${URL}', jdbc.driver.name='org.postgresql.Driver', field.length='s:100', pool.properties='a:1'`,
    's string',
  ),
])("Siddhi's options compile: %s", async (text) => {
  await expect(compile(text)).resolves.toBeDefined();
});

test.each([
  [kafkaSource("topic.offsets.map='t=5'"), 'topic.offsets.map is not one of its options'],
  [kafkaSource("seq.enabled='true'"), 'seq.enabled must be'],
  [kafkaSource("partition.no.list='one'"), 'partition.no.list must list numbers'],
  [configured('interceptor.classes:a.B'), 'interceptor.classes is not one of its options'],
  [configured('ssl.truststore.type:JKS'), 'ssl.truststore.type must be'],
  [configured('ssl.keystore.password:hunter2'), 'needs a security.protocol with SSL'],
  [configured('security.protocol:SASL_SSL,sasl.mechanism:PLAIN,sasl.jaas.config:hunter2'), 'must give a username'],
  [configured('hunter2'), 'optional.configuration must look like'],
  [`@sink(${KAFKA}, topic='t', sequence.id='a') define stream S (n int);`, 'sequence.id is not one of its options'],
  [
    `@sink(${KAFKA}, topic='t', optional.configuration='acks:1,enable.idempotence:true') define stream S (n int);`,
    'enable.idempotence needs acks:all',
  ],
  [mqtt('source', "topic='a/#/b'"), 'topic must list topics'],
  [mqtt('source', "topic='a', tls.ca.file='ca.pem'"), 'tls.ca.file needs a url that starts with ssl://'],
  [mqtt('sink', "topic='a/+'"), 'with no "+"'],
  [mqtt('sink', "topic='a', quality.of.service='3'"), 'must be 0, 1 or 2'],
  [rdbms("jdbc.url='jdbc:mysql://127.0.0.1/db?password=hunter2'"), 'PostgreSQL is the only database'],
  [rdbms(`jdbc.url='${URL}?readOnly=true'`), 'has the parameter readOnly'],
  [rdbms(`jdbc.url='${URL}', datasource='pool'`), 'datasource is not one of its options'],
  [rdbms(`jdbc.url='${URL}', table.name='${'x'.repeat(64)}'`), 'takes 1 to 63 bytes'],
  [rdbms(`jdbc.url='${URL}'`, 'thing object'), 'column thing needs a type'],
])('what cannot be honoured is refused by name: %s', async (text, expected) => {
  const { diagnostics } = await compile(text).catch((error) => error);
  expect(diagnostics).toMatchObject([{ message: expect.stringContaining(expected) }]);
  expect(diagnostics[0].message).not.toContain('hunter2');
});

test('explain says which conditions a store tests', async () => {
  const files = project({
    'app.siddhi': `define stream S (m int); ${rdbms(`jdbc.url='${URL}'`)}
      from S join T on T.n > m and T.n % 2 == 0 select n insert into A;
      from S delete T on T.n % 2 == 0;`,
  });
  expect((await files.run('explain app.siddhi')).stdout).toMatch(
    /asks the store for the rows where .*n > .*m\n.*fetches all rows/s,
  );
});

/** A store that only takes inserts, and notes what it is asked. */
function listStore() {
  const kept = { rows: [], receipts: [], filters: [] };
  const definition = store({
    name: 'list',
    open: () => ({
      find(filter) {
        kept.filters.push(filter);
        return kept.rows.map((values, id) => ({ id, values }));
      },
      write(changes, receipt) {
        kept.rows.push(...changes.map(({ values }) => values));
        kept.receipts.push(receipt);
        return 'done';
      },
      receipts: (_, after) => kept.receipts.filter(({ number }) => number > after),
    }),
  });
  const text = (query) => `define stream S (n int); @store(type='list') define table T (n int); ${query}`;
  async function start(mark, query = 'from S[not (T.n == n in T)] insert into T;', whole = text(query)) {
    const app = await compile(whole, { functions: [definition] });
    if (mark) app.journal.replayFrom(mark);
    const first = app.journal.mark();
    await app.start();
    const send = (...values) => {
      for (const n of values) {
        app.journal.at(n, 0);
        app.input('S').send({ n });
      }
    };
    return { app, mark: first, send };
  }
  return { kept, start, text };
}

test('a store gets filters with values in them, and its rows are tested again', async () => {
  const { kept, start } = listStore();
  (await start()).send(1, 2, 1, null);
  expect(kept.rows).toEqual([[1], [2], [null]]);
  expect(kept.filters).toEqual(
    [1, 2, 1].map((value) => ({ kind: 'compare', column: 0, operator: '==', type: 'long', value })),
  );
});

test('a replay that leaves an event out loses none of the writes after it', async () => {
  const { kept, start } = listStore();
  const { mark, send } = await start();
  send(1, 2);
  for (let replays = 0; replays < 2; replays++) (await start(mark)).send(1, 3);
  expect(kept.rows).toEqual([[1], [2], [3]]);
});

test.each([
  ['makes other requests', 'from S insert into T;', [1, 2, 3, 4]],
  ['passes over some events', 'from S[n != 1 and not (T.n == n in T)] insert into T;', [1, 2, 3, 4]],
  ['writes more', 'from S insert into T; from S select -n as n insert into T;', [1, 2, -1, -2, 3, -3, 4, -4]],
])('a changed version that %s neither repeats nor skips a write as it replays', async (_what, query, expected) => {
  const { kept, start } = listStore();
  const { mark, send } = await start();
  send(1, 2);
  (await start(mark, query)).send(1, 2, 3);
  (await start(mark, query)).send(1, 2, 3, 4);
  expect(kept.rows.flat()).toEqual(expected);
});

test('a replay repeats no write to a store that a later version added', async () => {
  const { kept, start, text } = listStore();
  const before = 'define stream S (n int);';
  let mark;
  for (let runs = 0; runs < 2; runs++) {
    const first = await start(mark, '', before);
    mark ??= first.mark;
    await first.app.replace(text('from S insert into T;'));
    first.send(1, 2);
  }
  expect(kept.rows.flat()).toEqual([1, 2]);
});
