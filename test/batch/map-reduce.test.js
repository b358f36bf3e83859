import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mapReduce } from 'millrace/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { jsonLines, project } from '../cli/millrace.js';
import { open, rowsOf, valuesOf } from './support.js';

const events = [
  { user: 'b', time: 1, page: 'home' },
  { user: 'a', time: 2, page: 'cart' },
  { user: null, time: 3, page: 'home' },
  { user: 'a', time: 4, page: 'paid' },
];
const PATHS = {
  name: 'paths',
  input: { user: 'string', time: 'long', page: 'string' },
  key: { user: 'string', time: 'long' },
  value: { page: 'string' },
  output: { user: 'string', path: 'string' },
  partitionBy: ['user'],
  sortBy: ['time desc'],
  groupBy: [],
  mapper: (ctx, { user, time, page }) => ctx.write({ user, time }, { page }),
  reducer: (ctx, { user }, values) =>
    ctx.emit({ user, path: values.map(({ page }) => page).join(ctx.parameters.glue) }),
};
const withJob = (changes, tables = { events }, options = {}) =>
  open(tables, { functions: [mapReduce({ ...PATHS, ...changes })], ...options });

test('partition, sort and grouping columns are set apart', async () => {
  const db = await withJob({});
  expect(await db.runJob('paths', { input: 'events', parameters: { glue: '<' } })).toEqual([
    { user: 'a', path: 'paid<cart' },
    { user: 'b', path: 'home' },
  ]);
});

test('a map-only job numbers the records of all its inputs, and may emit on close', async () => {
  const mapper = {
    init: () => ({ last: 0 }),
    process(ctx, _record, number) {
      ctx.state.last = number;
    },
    close: (ctx) => ctx.emit({ user: null, path: `${ctx.state.last} records` }),
  };
  const db = await withJob({ mapper, reducer: undefined });
  const input = ['events', 'select * from events where time > 3'];
  expect(await db.runJob('paths', { input })).toEqual([{ user: null, path: '4 records' }]);
});

test('an output table is made, and then replaced', async () => {
  const db = await withJob({});
  await db.runJob('paths', { input: 'events', output: 'the "paths"' });
  await db.runJob('paths', { input: 'select * from events where time = 1', output: 'the "paths"' });
  expect(await valuesOf(db, 'select * from `the "paths"`')).toEqual([['b', 'home']]);
});

test('a combiner gets values in order, also past the memory budget', async () => {
  const many = rowsOf(9000, (time) => ({ user: `u${time % 3 === 0 ? 0 : time}`, time, page: `${time % 7}` }));
  const changes = { key: { user: 'string' }, partitionBy: undefined, sortBy: undefined, groupBy: undefined };
  const combiner = (_key, values) => ({ page: values.map(({ page }) => page).join() });
  const [plain, combined] = [
    await withJob(changes, { many }),
    await withJob({ ...changes, combiner }, { many }, { memory: 100_000 }),
  ];
  expect(await combined.runJob('paths', { input: 'many' })).toEqual(await plain.runJob('paths', { input: 'many' }));
});

test.each([
  [{ mapper: (ctx) => ctx.emit({}) }, "paths's mapper: the job has a reducer, so its mapper calls write"],
  [{ mapper: (ctx) => ctx.write({ user: 'a' }, {}) }, /the key .* has no time\n.*user = "b"/],
  [{ mapper: (ctx) => ctx.write({ user: null, time: 1 }, {}) }, 'end its type in ? to allow null'],
  [{ mapper: async () => {} }, 'it returned a promise'],
  [
    { reducer: (ctx) => ctx.emit({ user: 1, path: '' }) },
    /paths's reducer: wrong value for user.*\n.*user = "a", time = 4$/,
  ],
  [{ input: { usr: 'string' } }, /Did you mean "user"/],
])('a mistake is named: %#', async (changes, message) => {
  await expect((await withJob(changes)).runJob('paths', { input: 'events' })).rejects.toThrow(message);
});

test('a wrong definition or call is refused', async () => {
  expect(() => mapReduce({ ...PATHS, sortBy: ['page'] })).toThrow('"page" is not a column of the key');
  expect(() => mapReduce({ ...PATHS, mapper: undefined })).toThrow('"mapper" must be a function');
  const db = await withJob({});
  await expect(db.runJob('path', { input: 'events' })).rejects.toThrow('Did you mean "paths"?');
  await expect(db.runJob('paths', [])).rejects.toThrow('has no driver');
});

test('the word count example runs as its README says', async () => {
  const read = (name) => readFileSync(new URL(`../../examples/word-count/${name}`, import.meta.url), 'utf8');
  const { run } = project(Object.fromEntries(['mill.csv', 'functions/wordCount.ts'].map((name) => [name, read(name)])));
  const [once, driven] = await Promise.all(
    [...read('README.md').matchAll(/^npx millrace (.*)$/gm)].map(([, line]) => run(line)),
  );
  expect(jsonLines(once.stdout)).toHaveLength(12);
  expect(jsonLines(once.stdout)[0]).toEqual({ word: 'and', count: 1 });
  expect(jsonLines(driven.stdout).map(Object.values)).toEqual([
    ['the', 6],
    ['no', 2],
    ['race', 2],
  ]);
  expect([once.code, driven.code]).toEqual([0, 0]);
});

test('a job that reads one string gets the lines of text files', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'a.txt'), 'One, "two\r\n\nthree');
  const mapper = (ctx, { line }) => ctx.emit({ user: null, path: line });
  const db = await withJob({ input: { line: 'string' }, mapper, reducer: undefined });
  const rows = await db.runJob('paths', { input: join(folder, '*.txt') });
  expect(rows.map(({ path }) => path)).toEqual(['One, "two', '', 'three']);
});
