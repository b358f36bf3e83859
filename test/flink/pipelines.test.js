import { expect, test } from 'vitest';
import { explainOnFlink } from '../../dist/cli/flink/explain.js';
import { pipelineJob } from '../../dist/cli/flink/pipeline-job.js';
import { jsonLines } from '../cli/millrace.js';
import { dice } from '../support/dice.js';
import { enterProject, jobOf, salesProject } from './batch-cases.js';
import { simulateBatch } from './batch-simulation.js';
import { messagesIn, parcelOf } from './kafka.js';

const ROUTED = `stages:
  - read: sales.jsonl
  - set: { /from: "\${record:id()} \${record:attribute('filename')}" }
  - name: odd
    set: { /more: 1 }
    preconditions: ["\${record:value('/id') % 50 != 49}"]
  - remove: [/line]
  - write: routed.csv
  - from: odd.errors
    write: odd.jsonl`;

const errorsIn = (text) =>
  jsonLines(text)
    .map(({ time: _time, source: _source, ...record }) => record)
    .sort((a, b) => a.line - b.line);

/** Each file of a CSV output has the header. */
const whole = (files, isCsv) =>
  files.map((file, at) => (isCsv && at > 0 ? `${file}`.replace(/.*\n/, '') : file)).join('');

test.each([
  ['clean.yaml', 3, ['clean.jsonl'], 'no key needed'],
  ['routed.yaml', 3, ['routed.csv', 'odd.jsonl'], 'no key needed'],
  ['totals.yaml', 1, ['totals.csv'], 'one task: stage deduplicate remembers earlier records'],
])(
  '%s gives the files and the error records of a local run, however it is restored',
  async (file, shards, outputs, key) => {
    const { run, read } = await enterProject({ ...salesProject(400), 'routed.yaml': ROUTED });
    const job = await jobOf(await pipelineJob(file, { flags: {}, shards: 3 }), { block: 17 });
    const writers = job.nodes.slice(2).map(({ name }) => name);
    expect(job.nodes[1].shards).toBe(shards);
    expect(await explainOnFlink(file, {})).toContain(key);
    await run(`run ${file} --errors errors.jsonl`);
    const { files, errors, crashes } = await simulateBatch(job, dice(1));
    expect(crashes).toBeGreaterThan(0);
    for (const [at, output] of outputs.entries()) {
      expect(read(output)).not.toBe('');
      expect(whole(files(writers[at]), output.endsWith('.csv'))).toBe(read(output));
    }
    expect(errorsIn(errors)).toEqual(errorsIn(read('errors.jsonl')));
  },
);

test('a file source and a file sink give what they do in a local run', async () => {
  const stages = `stages:
  - source: { type: file, options: { file.uri: sales.jsonl, tailing: false } }
  - set: { /checked: "\${sales:picky(record:value('/id'))}" }
  - name: out
    sink:
      type: file
      options: { file.uri: out.csv }
      columns: { shop: string, checked: int }
      map: { type: csv, options: { header: true } }`;
  const { run, read } = await enterProject({ ...salesProject(400), 'p.yaml': stages });
  const job = await jobOf(await pipelineJob('p.yaml', { flags: {}, shards: 3 }), { block: 17 });
  await run('run p.yaml --errors errors.jsonl');
  const { files, errors, crashes } = await simulateBatch(job, dice(1));
  expect(crashes).toBeGreaterThan(0);
  expect(files('write out').length).toBeGreaterThan(1);
  expect(whole(files('write out'), true)).toBe(read('out.csv'));
  const inputsIn = (text) => jsonLines(text).map(({ stage, input }) => JSON.stringify([stage, input]));
  expect(inputsIn(errors)).toHaveLength(5);
  expect(inputsIn(errors).sort()).toEqual(inputsIn(read('errors.jsonl')).sort());
});

test.each([
  ['no state', 'set: { /n: "${record:value(\'/id\')}" }'],
  ['state', "call: ${numbered(record:value('/id'))}"],
])('with %s, Kafka is read and written exactly once, and each partition in order', async (state, stage) => {
  const stages = `stages:
  - source: { type: kafka, options: { bootstrap.servers: "127.0.0.1:1", topic.list: in, group.id: g } }
  - ${stage}
  - name: out
    sink: { type: kafka, options: { bootstrap.servers: "127.0.0.1:1", topic: out, key: "{{key}}" } }`;
  await enterProject({ ...salesProject(4), 'p.yaml': stages });
  const job = await jobOf(await pipelineJob('p.yaml', { flags: {}, shards: 3 }));
  expect(job.nodes[0].source).toMatchObject({ type: 'Kafka', topics: ['in'] });
  const ids = [...Array(60).keys()];
  const textOf = (key, id) => (id === 7 ? 'no JSON' : JSON.stringify({ key: id === 9 ? null : key, id }));
  const keys = ['a', 'é'];
  const topic = keys.map((key) =>
    ids.slice(0, 20).map((at) =>
      parcelOf(
        1000 + at,
        ids.slice(3 * at, 3 * at + 3).map((id) => textOf(key, id)),
      ),
    ),
  );
  const { files, errors, crashes } = await simulateBatch(job, dice(2), topic);
  const messages = messagesIn(Buffer.concat(files('write out')));
  expect(crashes).toBeGreaterThan(0);
  expect(new Set(messages.map((message) => message.topic))).toEqual(new Set(['out']));
  for (const key of keys)
    expect(messages.filter((each) => each.key === key).map(({ value }) => JSON.parse(value).id)).toEqual(
      ids.filter((id) => id !== 7 && id !== 9),
    );
  const numbers = messages.map(({ value }) => JSON.parse(value).n);
  if (state === 'state') expect(numbers).toEqual([...new Set(numbers)].sort((a, b) => a - b));
  const faults = jsonLines(errors).map(({ message }) => /^The kafka (\w+)/.exec(message)[1]);
  expect(faults.sort()).toEqual(['sink', 'sink', 'source', 'source']);
});

test('"onError: stop" ends the job', async () => {
  const stages =
    '  - read: sales\n  - set: { /n: "${sales:picky(record:value(\'/id\'))}" }\n    onError: stop\n  - write: out';
  await enterProject({ ...salesProject(400), 'p.yaml': `stages:\n${stages}` });
  const job = await jobOf(await pipelineJob('p.yaml', { flags: {}, shards: 3 }));
  await expect(simulateBatch(job, dice(1))).rejects.toThrow('unlucky');
});

test.each([
  ['- read: sales\n- sink: { type: log }', 'no counterpart of the log sink'],
  ['- source: { type: inMemory, options: { topic: t } }\n- write: out', 'no counterpart of the inMemory source'],
  ["- read: sales\n- write: out/${record:value('/shop')}.csv", 'no counterpart of a path that varies'],
  ['- write: out', 'cannot read standard input'],
  ['- read: sales', 'cannot write to standard output'],
  ['- read: nothing.csv\n- write: out', 'cannot read nothing.csv'],
])('%j is refused before submission', async (stages, message) => {
  await enterProject({ ...salesProject(4), 'p.yaml': `stages:\n${stages}` });
  await expect(pipelineJob('p.yaml', { flags: {}, shards: 3 })).rejects.toThrow(message);
});
