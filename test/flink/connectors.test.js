import { expect, test } from 'vitest';
import { appJob } from '../../dist/cli/flink/app-job.js';
import { jsonLines } from '../cli/millrace.js';
import { dice } from '../support/dice.js';
import { enterProject, jobOf } from './batch-cases.js';
import { simulateBatch } from './batch-simulation.js';
import { dice as roller } from './cases.js';
import { messagesIn, parcelOf } from './kafka.js';
import { simulate } from './simulation.js';

const COUNT = 'from In select key, n, count() as seen group by key insert into Out;';
const numbers = [...Array(30).keys()];

test("an app's Kafka source and sink pass each message once, and each partition in order", async () => {
  await enterProject({
    'app.siddhi': `
      @source(type='kafka', bootstrap.servers='127.0.0.1:1', topic.list='in', group.id='g')
      define stream In (key string, n int);
      @sink(type='kafka', bootstrap.servers='127.0.0.1:1', topic='out', key='{{key}}', partition.no='1')
      define stream Out (key string, n int, seen long);
      ${COUNT}`,
  });
  const job = await jobOf(await appJob('app.siddhi', { flags: {}, shards: 3 }));
  const keys = ['a', 'é'];
  const topic = keys.map((key) =>
    numbers.map((n) =>
      parcelOf(job.work.timekeeping.origin + n, [JSON.stringify({ key, n }), ...(n === 7 ? ['?'] : [])]),
    ),
  );
  const { files, errors, crashes } = await simulateBatch(job, dice(2), topic);
  const messages = messagesIn(Buffer.concat(files()));
  expect(crashes).toBeGreaterThan(0);
  for (const key of keys)
    expect(messages.filter((each) => each.key === key)).toEqual(
      numbers.map((n) => ({
        topic: 'out',
        partition: 1,
        key,
        value: JSON.stringify({ event: { key, n, seen: n + 1 } }),
      })),
    );
  expect(jsonLines(errors).map(({ input }) => input)).toEqual(['?', '?']);
});

test("an app's file source and sink go through their mappings", async () => {
  await enterProject({
    'in.csv': numbers.map((n) => `k${n % 2},${n}\n`).join(''),
    'app.siddhi': `
      @source(type='file', file.uri='in.csv', tailing='false', @map(type='csv')) define stream In (key string, n int);
      @sink(type='file', file.uri='out', @map(type='text', @payload('{{n}}: {{seen}}')))
      define stream Out (key string, n int, seen long);
      ${COUNT}`,
  });
  const { output } = await simulate(await jobOf(await appJob('app.siddhi', { flags: {}, shards: 3 })), roller(1));
  expect(output).toBe(numbers.map((n) => `${n}: ${1 + (n >> 1)}\n`).join(''));
});
