import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { crashImage, deploy, eventually, json, refusalOf, reopen, rows, TOTALS, totals } from './support.js';

/** All fail on a negative number until there is a file "mended". */
const functions = `
import { appendFileSync, existsSync } from 'node:fs';
import { aggregate, sink } from 'millrace/sdk';

export function check(n: number): number {
  if (n < 0 && !existsSync('mended')) throw new Error('negative');
  return n;
}

export const total = aggregate({
  name: 'test:total',
  params: { n: 'long' },
  returns: 'long',
  init: () => ({ sum: 0 }),
  add: (state, n) => void (state.sum += check(Number(n))),
  result: (state) => state.sum,
});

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

test('no range of a partition gets an event twice', async () => {
  const text = `define stream In (n long); define table Low (n long); define table Early (n long);
    partition with (n < 0 as 'negative' or n < -5 as 'far' of In) begin
      @info(name='ranged') from In[test:check(n) != 0] select n insert into Low;
    end;
    partition with (n == -1 as 'first' or test:check(n) > 0 as 'second' of In) begin
      from In select n insert into Early;
    end;`;
  const host = await deploy(text, { functions });
  await send(host, [-1, -9]);
  await stored(host, 5);
  mend(host);
  expect(await host.resendErrors()).toBe(1);
  expect([await column(host, 'Low'), await column(host, 'Early')]).toEqual([[-1], [-1]]);
  const obstacles = new Set((await host.errors()).records.map(({ obstacle }) => obstacle));
  expect([...obstacles]).toEqual([expect.stringContaining('an earlier one'), expect.stringContaining('several')]);
});

test("a key that fails during a resend leaves the record with its query, and not with the partition's others", async () => {
  const text = (key) => `define stream In (n long); define table Beside (n long); define table Inner (n long);
    partition with (${key} of In) begin
      @info(name='beside') from In select n insert into Beside;
      @info(name='inner') from In[test:check(n) != 0] select n insert into Inner;
    end;`;
  const host = await deploy(text('n'), { functions });
  await send(host, [-1]);
  await host.replace({ ...host.deployment, text: text('test:check(n)') }, { discardState: true });
  expect(await host.resendErrors()).toBe(1);
  mend(host);
  expect(await host.resendErrors()).toBe(1);
  expect([await column(host, 'Beside'), await column(host, 'Inner')]).toEqual([[-1], [-1]]);
});

test('an event is not sent again to a query that may have used it for a match or for some of its rows', async () => {
  const text = `define stream In (n long); define stream Other (n long); define table Known (m long);
    from In[n > 0] select n as m insert into Known; from In[n > 0] select -n as m insert into Known;
    @info(name='joined') from In[n < 0] join Known select test:check(m) as m insert into A;
    @info(name='words') from In#str:tokenize(str:concat('1,', convert(n, 'string')), ',')
      select test:check(convert(token, 'long')) as m insert into B;
    @info(name='later') from every a=In -> b=In[test:check(n) != 0] select a.n insert into C;
    from every a=In[test:check(n) != 0] -> b=Other select a.n insert into D;
    from In[test:check(n) != 0] join Known select m insert into E;`;
  const host = await deploy(text, { functions });
  await send(host, [2, -1]);
  await stored(host, 5);
  mend(host);
  expect(await host.resendErrors()).toBe(2);
  expect((await host.errors()).records.map(({ query }) => query)).toEqual(['joined', 'words', 'later']);
});

test('an aggregation gets its event once, unless one of its aggregates had it', async () => {
  const aggregation = (name, value) =>
    `define aggregation ${name} from In select count() as events, ${value} as n aggregate every year;`;
  const text = `${TOTALS} ${aggregation('Early', 'sum(test:check(n))')} ${aggregation('Late', 'test:total(n)')}`;
  const host = await deploy(text, { functions });
  await send(host, [-1, 3]);
  await stored(host, 2);
  mend(host);
  expect(await host.resendErrors()).toBe(1);
  expect(await rows(host, "from Early within 0L, 9000000000000L per 'years' select events, n")).toEqual([
    { events: 2, n: 2 },
  ]);
  expect(await totals(host)).toEqual({ events: 2, total: 2 });
  expect((await host.errors()).records).toMatchObject([{ obstacle: expect.stringContaining('its aggregation') }]);
});

test.each(['original', 'stage'])(
  'a record is kept if its route had served a lane, with errorRecords: %s',
  async (kind) => {
    const text = `errorRecords: ${kind}
stages:
  - route: { one: "\${record:value('/n') == -1}", checked: "\${test:check(record:value('/n')) != 0}" }
  - { from: [route.one, route.checked, route.default], sink: { type: lines, options: { file: easy } } }`;
    const host = await deploy({ language: 'pipeline', text }, { functions });
    await send(host, [-1, -2]);
    mend(host);
    expect(await host.resendErrors()).toBe(1);
    await eventually(() => expect(written(host, 'easy')).toBe('-1 -2'));
    expect((await host.errors()).records).toMatchObject([
      { obstacle: expect.stringContaining('passed it on in part') },
    ]);
  },
);

test.each(['report', 'stop'])(
  'an earlier stage that fails in a resend repeats no branch, with onError: %s',
  async (policy) => {
    const text = (first) => `stages:
  - { name: first, onError: ${policy}, set: { /k: "\${${first}}" } }
  - { name: easy, from: first, sink: { type: lines, options: { file: easy } } }
  - { name: checked, from: first, onError: ${policy}, set: { /m: "\${test:check(record:value('/n'))}" } }
  - { name: later, sink: { type: lines, options: { file: later } } }`;
    const host = await deploy({ language: 'pipeline', text: text('1') }, { functions });
    await send(host, [-1]);
    await host.replace({ ...host.deployment, text: text("test:check(record:value('/n'))") });
    expect(await host.resendErrors()).toBe(1);
    expect((await host.errors()).records).toMatchObject([
      { stage: 'checked', message: expect.stringContaining('failed in first') },
    ]);
    mend(host);
    expect(await host.resendErrors()).toBe(1);
    await send(host, [2]);
    await eventually(() => expect([written(host, 'easy'), written(host, 'later')]).toEqual(['-1 2', '-1 2']));
  },
);

test("a record is kept if a stage's aggregate had it", async () => {
  const text = `stages:\n  - aggregate: { function: 'test:total', input: /n, output: /total }`;
  const host = await deploy({ language: 'pipeline', text }, { functions });
  await send(host, [-1]);
  expect((await host.errors()).records).toMatchObject([{ obstacle: expect.stringContaining('may have counted') }]);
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
