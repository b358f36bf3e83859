import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { crashImage, deploy, eventually, json, refusalOf, reopen, rows, TOTALS, totals } from './support.js';

/** Both fail on a negative number until there is a file "mended". */
const functions = `
import { appendFileSync, existsSync } from 'node:fs';
import { sink } from 'millrace/sdk';

export function check(n: number): number {
  if (n < 0 && !existsSync('mended')) throw new Error('negative');
  return n;
}

export const lines = sink({
  name: 'lines',
  options: { file: 'string' },
  write(ctx, event) {
    if (ctx.options.file === 'picky') check(event.n as number);
    appendFileSync(ctx.options.file, event.n + ' ');
  },
});`;

const mend = ({ cwd }) => writeFileSync(path.join(cwd, 'mended'), '');
const written = ({ cwd }, file) => readFileSync(path.join(cwd, file), 'utf8').trim();
const send = (host, numbers) => host.send('In', json(numbers.map((n) => ({ n }))));
const column = async (host, table) => (await rows(host, `from ${table} select n`)).map(({ n }) => n);
const stored = (host, total) => eventually(async () => expect((await host.errors()).total).toBe(total));
const CHECKED = TOTALS.replace('from In', 'from In[test:check(n) != 0]');

test('a resend reaches only what failed, after a replacement and in a replay', async () => {
  const others = `
    define table Picked (n long); define table Keyed (n long); define table Inner (n long); define table Beside (n long);
    partition with (test:check(n) of In) begin from In select n insert into Keyed; end;
    partition with (n of In) begin
      from In select n insert into Beside;
      from In[test:check(n) != 0] select n insert into Inner;
    end;`;
  const sinks = "@sink(type='lines', file='picky') @sink(type='lines', file='easy')";
  const text = (query) => `${sinks} ${TOTALS} ${query} ${others}`;
  const host = await deploy(text('from In[test:check(n) != 0] select n insert into Picked;'), { functions });
  await send(host, [-1, 2]);
  await stored(host, 4);

  // The query that failed has no name, and now has another text and another number.
  const edited = 'from In select n insert into New; from In select n insert into Picked;';
  await host.replace({ ...host.deployment, text: text(edited) });
  await host.checkpoint();
  mend(host);
  expect(await host.resendErrors()).toBe(4);
  await eventually(() => expect([written(host, 'picky'), written(host, 'easy')]).toEqual(['2 -1', '-1 2']));
  for (const app of [host, await reopen(crashImage(host.folder), { cwd: host.cwd })]) {
    expect(await totals(app)).toEqual({ events: 2, total: 1 });
    for (const table of ['Picked', 'Keyed', 'Inner']) expect(await column(app, table)).toEqual([2, -1]);
    expect([await column(app, 'Beside'), (await app.errors()).total]).toEqual([[-1, 2], 0]);
  }
});

test('a record is kept, with the reason, if its event was counted or its query is gone', async () => {
  const text = `define stream In (n long);
    define window Last (n long) length(2); from In insert into Last;
    @info(name='early') from In#window.length(5) select sum(test:check(n)) as total insert into A;
    @info(name='late') from In select n, count() as events, test:check(n) as m insert into B;
    @info(name='behind') from Last select test:check(n) as m insert into C;`;
  const gone = "@info(name='gone') from In select test:check(n) as m insert into D;";
  const host = await deploy(text + gone, { functions });
  await send(host, [-1]);
  await host.replace({ ...host.deployment, text });
  mend(host);
  expect(await host.resendErrors()).toBe(1);
  const { records } = await host.errors();
  expect(Object.fromEntries(records.map(({ query, obstacle }) => [query, obstacle]))).toEqual({
    late: 'its query may have counted the event before it failed',
    behind: 'the window Last has taken its event already',
    gone: 'the query gone that failed on it no longer reads In',
  });
  expect((await refusalOf(host.resendErrors([records[0].id]))).message).toContain(records[0].obstacle);
});

test("a pipeline's record passes the stages before the failed one again, and no other branch", async () => {
  const text = `stages:
  - { name: once, deduplicate: [/n] }
  - { name: doubled, set: { /n: "\${2 * record:value('/n')}" } }
  - { name: easy, from: doubled, sink: { type: lines, options: { file: easy } } }
  - { name: checked, from: doubled, set: { /m: "\${test:check(record:value('/n'))}" } }
  - { name: later, sink: { type: lines, options: { file: later } } }`;
  const host = await deploy({ language: 'pipeline', text }, { functions });
  await send(host, [-1, 2]);
  expect(await host.resendErrors()).toBe(1);
  expect((await host.errors()).records).toMatchObject([{ id: 2, stage: 'checked', input: '{"n":-1}' }]);
  mend(host);
  expect(await host.resendErrors()).toBe(1);
  await send(host, [2, 3]);
  await eventually(() => expect([written(host, 'easy'), written(host, 'later')]).toEqual(['-2 4 6', '4 -2 6']));
});

test('records are stored once, move to files, and are all there after a crash', async () => {
  const host = await deploy(CHECKED, { functions });
  const numbers = Array.from({ length: 2500 }, (_, index) => -1 - index);
  await send(host, numbers.slice(0, 1200));
  await host.checkpoint();
  await send(host, numbers.slice(1200));
  expect(await host.resendErrors([2])).toBe(1);
  expect(await host.discardErrors([3, 1500, 2400])).toBe(3);
  expect((await refusalOf(host.discardErrors([4, 3]))).code).toBe('not-found');
  const all = await host.errors({ limit: 3000 });
  expect([all.total, all.records.length, all.records.at(-1)]).toMatchObject([
    2497,
    2497,
    { id: 2501, input: '{"n":-2}' },
  ]);
  expect(all.records[0]).toMatchObject({ id: 1, stream: 'In', query: 'totals', function: 'test:check' });
  expect((await host.errors({ after: 999, limit: 2 })).records.map(({ id }) => id)).toEqual([1000, 1001]);
  expect(readdirSync(path.join(host.folder, 'errors'))).toHaveLength(2);

  const again = await reopen(crashImage(host.folder), { cwd: host.cwd });
  expect(await again.errors({ limit: 3000 })).toEqual(all);
  mend(again);
  expect(await again.resendErrors()).toBe(2497);
  expect(await totals(again)).toEqual({ events: 2497, total: numbers.reduce((a, b) => a + b) + 3 + 1500 + 2400 });
  await again.checkpoint();
  expect([(await again.errors()).total, readdirSync(path.join(again.folder, 'errors'))]).toEqual([0, []]);
});

test('at their limit events are refused until records go, even those of a lost file', async () => {
  const host = await deploy(CHECKED, { functions, limits: { errorBytes: 100_000 } });
  await send(host, Array(1000).fill(-1));
  await host.checkpoint();
  expect(await refusalOf(send(host, [1]))).toMatchObject({
    code: 'storage',
    message: expect.stringContaining('1000 error records'),
  });
  expect((await host.freshStatus()).problem).toContain('Resend or discard');
  rmSync(path.join(host.folder, 'errors'), { recursive: true });
  expect((await refusalOf(host.resendErrors())).message).toContain('is missing or damaged');
  expect(await host.discardErrors()).toBe(1000);
  expect(await send(host, [1])).toMatchObject({ accepted: 1 });
});
