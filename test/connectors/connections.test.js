import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { CompileError, compile } from 'millrace';
import { sink, source } from 'millrace/sdk';
import { expect, test } from 'vitest';

async function started(text, functions, options) {
  const app = await compile(text, { functions, ...options });
  const errors = [];
  app.onError((record) => errors.push(record));
  await app.start();
  return { app, errors };
}

test('sinks open before start triggers and sources, and close after them', async () => {
  const calls = [];
  const noting = (name) => ({ name, open: () => calls.push(`open ${name}`), close: () => calls.push(`close ${name}`) });
  const { app } = await started(
    `define trigger Begin at 'start';
     @source(type='in') @sink(type='out') define stream S (n int);
     from Begin select 0 as n insert into S;`,
    [
      source({ ...noting('in'), run: ({ emit }) => emit({ n: 1 }) }),
      sink({ ...noting('out'), write: (_, { n }) => calls.push(n) }),
    ],
  );
  await app.sourcesEnded();
  await app.stop();
  expect(calls).toEqual(['open out', 0, 'open in', 1, 'close in', 'close out']);
});

test('an async sink gets one event at a time, and a failed write is an error record', async () => {
  const calls = [];
  const slow = sink({
    name: 'slow',
    async write(_, { n }) {
      calls.push(n);
      await setImmediate();
      if (n === 2) throw new Error('refused');
      calls.push(-n);
    },
  });
  const { app, errors } = await started("@sink(type='slow') define stream S (n int);", [slow]);
  for (const n of [1, 2, 3]) app.input('S').send({ n });
  await app.drain();
  expect(calls).toEqual([1, -1, 2, 3, -3]);
  expect(errors).toMatchObject([{ message: 'The slow sink of S: refused', input: { n: 2 }, function: 'slow' }]);
});

test('with no handler, drain throws a failed write', async () => {
  const broken = sink({ name: 'broken', write: () => Promise.reject(new Error('refused')) });
  const app = await compile("@sink(type='broken') define stream S (n int);", { functions: [broken] });
  await app.start();
  app.input('S').send({ n: 1 });
  await expect(app.drain()).rejects.toThrow('refused');
});

test('a source gets typed options, rejects messages, and is aborted by stop', async () => {
  const waiting = source({
    name: 'waiting',
    options: { 'batch.size': 'int' },
    async run({ options, reject, signal }) {
      reject('unreadable', options);
      await once(signal, 'abort');
    },
  });
  const { app, errors } = await started("@source(type='waiting', BATCH.size='5') define stream S (n int);", [waiting]);
  await setImmediate();
  await app.stop();
  expect(errors).toMatchObject([{ message: expect.stringContaining('unreadable'), input: { 'batch.size': 5 } }]);
});

test('if one connection does not open, those that did are closed', async () => {
  const closed = [];
  const good = sink({ name: 'good', open: () => 'state', write() {}, close: (state) => closed.push(state) });
  const bad = source({ name: 'bad', open: () => Promise.reject(new Error('no route')), run() {} });
  const app = await compile("@sink(type='good') @source(type='bad') define stream S (n int);", {
    functions: [good, bad],
  });
  await expect(app.start()).rejects.toThrow('The bad source of S did not open: no route');
  await app.stop();
  expect(closed).toEqual(['state']);
});

test('a sink that fails for good at the start says so once, and a new version runs on without it', async () => {
  const warnings = [];
  const logger = { debug() {}, info() {}, warn: (message) => warnings.push(message), error() {} };
  const functions = [sink({ name: 'bad', open: () => Promise.reject(new Error('no route')), write() {} })];
  const text = "@sink(type='bad') define stream S (n int);";
  await expect(started(text, functions, { logger })).rejects.toThrow(/^The bad sink of S did not open: no route$/);
  const { app, errors } = await started('define stream S (n int);', functions, { logger });
  await expect(app.replace(text)).rejects.toThrow('did not open');
  expect(warnings).toEqual([]);
  app.input('S').send({ n: 1 });
  await app.stop();
  expect(errors).toMatchObject([{ message: 'The bad sink of S: no route' }]);
});

test.each(['passThrough'])('the log sink names the app and the stream, with the map %s', async (map) => {
  const lines = [];
  const logger = { warn: (line) => lines.push(line) };
  const text = `@App:name('Shop') @sink(type='log', priority='WARN', @map(type='${map}')) define stream S (n int);`;
  const { app } = await started(text, [], { logger });
  app.input('S').send({ n: 1 });
  expect(lines).toEqual(['Shop : S : {"n":1}']);
});

test.each([
  ["colour='red'", 'colour is not one of its options (prefix, priority)'],
  ["priority='LOUD'", 'priority must be one of'],
  ["@map(type='avro')", "has no mapping 'avro'"],
])('%s is refused', async (setting, message) => {
  const error = await compile(`@sink(type='log', ${setting}) define stream S (n int);`).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(CompileError);
  expect(error.message).toContain(message);
});
