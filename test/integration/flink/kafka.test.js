import { Consumer, Producer, stringDeserializers, stringSerializers } from '@platformatic/kafka';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { project } from '../../cli/millrace.js';
import { startKafka } from '../servers/kafka.js';
import { committed, eventually, useCluster, workerOf } from './cluster.js';

const cluster = useCluster();
let kafka;
beforeAll(async () => {
  kafka = await startKafka();
});
afterAll(() => kafka?.stop());

const client = () => ({ clientId: 'test', bootstrapBrokers: [kafka.address], retries: 20, retryDelay: 200 });

async function produce(messages) {
  const producer = new Producer({ ...client(), serializers: stringSerializers });
  await producer.send({ messages, acks: -1 }).finally(() => producer.close());
}

/** An array that grows by the committed messages of a topic. */
async function follow(topic) {
  const consumer = new Consumer({ ...client(), groupId: 'test', deserializers: stringDeserializers });
  onTestFinished(() => consumer.close(true));
  const stream = await consumer.consume({ topics: [topic], mode: 'earliest', isolationLevel: 1, autocommit: false });
  const messages = [];
  stream.on('data', (message) => messages.push(message)).on('error', () => {});
  return messages;
}

test('Kafka is read and written exactly once, through a crash and a rescaling, and timers fire in silence', async () => {
  await kafka.createTopic('in', 3);
  await kafka.createTopic('out', 2);
  const { address, certificate, user, password } = kafka.secure;
  const login =
    `security.protocol:SASL_SSL,sasl.mechanism:SCRAM-SHA-512,ssl.truststore.location:${certificate},` +
    `sasl.jaas.config:ScramLoginModule required username="${user}" password="\${PASSWORD}";`;
  const { run, path } = project({
    'names.csv': 'key,name\nk0,zero\nk1,one\nk2,two\nk3,three\nk4,four\n',
    'app.siddhi': `
      @source(type='kafka', bootstrap.servers='${address}', topic.list='in', group.id='app',
        optional.configuration='${login}', @map(type='json', @attributes(key='trp:key', n='n')))
      define stream In (key string, n int);
      define table Names (key string, name string);
      @sink(type='kafka', bootstrap.servers='${kafka.address}', topic='out', key='{{name}}', @map(type='json'))
      define stream Out (name string, n int, seen long);

      from In select key, n, count() as seen group by key insert into Counted;
      from Counted join Names on Counted.key == Names.key select name, n, seen insert into Out;
      partition with (key of In) begin
        from In[n == 2999] -> not In for 1 sec select 'quiet' as state insert into Quiet;
      end;`,
  });
  const at = `--flink ${cluster().url}`;
  const submit = async (more) => {
    const flags = `--set PASSWORD=${password} --table names.csv -o Quiet=quiet --errors errors --checkpoint-interval 1s`;
    const { code, stderr } = await run(`submit app.siddhi ${at} ${flags} ${more}`);
    expect(code, stderr).toBe(0);
  };
  const send = (from, to) =>
    produce(
      Array.from({ length: to - from }, (_, index) => from + index).map((n) => ({
        topic: 'in',
        key: `k${n % 5}`,
        value: n === 1500 ? 'no JSON' : JSON.stringify({ n }),
      })),
    );
  const received = await follow('out');

  await send(0, 1000);
  await submit('-p 1');
  await eventually(() => received.length >= 1000);
  await send(1000, 1600);
  process.kill(workerOf(cluster(), 'stage 1'), 'SIGKILL');
  await send(1600, 2000);
  await eventually(() => received.length >= 1999);
  const savepoint = (await run(`flink stop app ${at} --savepoints saved`)).stdout.trim();
  await send(2000, 3000);
  await submit(`-p 2 --resume ${savepoint}`);
  await eventually(() => received.length >= 2999 && committed(path('quiet')));
  await run(`flink cancel app ${at}`);

  for (const [index, name] of ['zero', 'one', 'two', 'three', 'four'].entries()) {
    const numbers = Array.from({ length: 600 }, (_, at) => 5 * at + index).filter((n) => n !== 1500);
    expect(received.filter(({ key }) => key === name).map(({ value }) => JSON.parse(value).event)).toEqual(
      numbers.map((n, at) => ({ name, n, seen: at + 1 })),
    );
  }
  expect(committed(path('quiet'))).toBe('{"state":"quiet"}\n');
  expect(JSON.parse(committed(path('errors')))).toMatchObject({ stream: 'In', input: 'no JSON' });
});
