import { streamProcessor, table, window } from 'millrace/sdk';
import { describe, expect, it } from 'vitest';
import { start } from '../support/running.js';

const words = table({
  name: 'words',
  params: { text: 'string' },
  columns: { word: 'string' },
  process(ctx, text) {
    for (const word of text.split(' ')) ctx.emit(word === 'bad' ? 7 : word);
  },
});

const pairSums = table({
  name: 'pairSums',
  params: { v: 'int' },
  columns: { sum: 'int' },
  init: () => [],
  process(ctx, v) {
    if (ctx.state.push(v) === 2) ctx.emit(ctx.state.pop() + ctx.state.pop());
  },
  close(ctx) {
    for (const left of ctx.state.splice(0)) ctx.emit(left);
  },
});

/** Passes the last row of each burst once there has been a silence, with the burst's size. */
const debounce = streamProcessor({
  name: 'debounce',
  params: { silence: 'const int' },
  columns: { burst: 'int' },
  init: () => ({ size: 0 }),
  process(ctx, row, silence) {
    ctx.state = { row, size: ctx.state.size + 1, due: ctx.now() + silence };
    ctx.schedule(ctx.state.due);
  },
  onTimer(ctx, due) {
    if (due === ctx.state.due) endBurst(ctx);
  },
  close: endBurst,
});

function endBurst(ctx) {
  if (ctx.state.size > 0) ctx.emit(ctx.state.row, ctx.state.size);
  ctx.state = { size: 0 };
}

/** Each row stays for as long as it says itself. */
const lease = window({
  name: 'lease',
  params: { duration: 'int' },
  init: () => new Map(),
  onRow(ctx, row, duration) {
    ctx.schedule(ctx.now() + duration);
    ctx.state.set(row, ctx.now() + duration);
    ctx.keep(row);
  },
  onTimer(ctx, due) {
    for (const [row, end] of ctx.state) if (end <= due && ctx.state.delete(row)) ctx.expire(row);
  },
});

const pairs = window({ name: 'pairs', params: {}, shape: { kind: 'batch', count: 2 } });

const STREAMS = 'define stream S (k string, v int); define stream R (k string);';
const open = (body, ...more) =>
  start(`${STREAMS} ${body}`, { functions: [words, pairSums, debounce, lease, pairs, ...more] });

describe('a table function', () => {
  it('appends its columns to the event, and gives nothing for null', async () => {
    const run = await open('from S#words(k) insert into Out;');
    expect(run.send('S', ['a b', 1], [null, 2]).rows).toEqual([
      ['a b', 1, 'a'],
      ['a b', 1, 'b'],
    ]);
  });

  it('gives none of the rows of a call that fails', async () => {
    const run = (await open('from S#words(k) select word insert into Out;')).send('S', ['a bad', 1], ['c', 2]);
    expect(run.rows).toEqual([['c']]);
    expect(run.messages).toEqual(['words: wrong column word: expected string, got 7']);
  });

  it.each([
    ['before a window', 'from S#words(k)#window.length(2)', [2, 2, 2]],
    ['after a window', 'from S#window.length(2)#words(k)', [3, 4, 3]],
    [
      'after a named window',
      'define window W (k string, v int) length(2); from S insert into W; from W#words(k)',
      [3, 4, 3],
    ],
  ])('stands %s', async (_, input, counts) => {
    const run = await open(`${input} select count() as n insert into Out;`);
    expect(run.send('S', ['a b c', 1], ['d', 2], ['e f', 3]).rows.flat()).toEqual(counts);
  });

  it('stands in a join, but only before the window', async () => {
    const join = (side) => open(`from ${side} join R on word == R.k select word, v insert into Out;`);
    await expect(join('S#window.length(1)#words(k)')).rejects.toThrow('a stream function cannot follow the window');
    const run = await join('S#words(k)#window.length(2)');
    await run.send('S', ['a b', 1]).restart();
    run.send('R', 'b').send('S', ['c a', 2]).send('R', 'a', 'b');
    expect(run.rows).toEqual([
      ['b', 1],
      ['a', 2],
    ]);
  });

  it('feeds an aggregation', async () => {
    const run = await open(
      'define aggregation G from S#words(k) select word, sum(v) as n group by word aggregate every sec;',
    );
    run.send('S', ['a b', 1], ['b', 2]);
    expect(run.query("from G within 0L, 1L per 'sec' select word, n order by word")).toEqual([
      ['a', 1],
      ['b', 3],
    ]);
  });

  it('has state for each key of a partition, and gives up its last rows at the end', async () => {
    const run = await open('partition with (k of S) begin from S#pairSums(v) select k, sum insert into Out; end;');
    await run.send('S', ['a', 10], ['b', 1]).restart();
    run.send('S', ['a', 20], ['a', 5]).app.flush();
    expect(run.rows).toEqual([
      ['a', 30],
      [null, 5],
      [null, 1],
    ]);
  });
});

describe('a stream processor', () => {
  it('holds rows over a restore, and emits them from timers and at the end', async () => {
    const run = await open('from S#debounce(10) select v, burst insert into Out;');
    await run.send('S', ['a', 1]).at(5).send('S', ['a', 2]).restart();
    run.at(30).send('S', ['a', 3]).app.flush();
    expect(run.timedRows).toEqual([
      [15, 2, 2],
      [30, 3, 1],
    ]);
  });

  it('has timers for each key of a partition, and feeds a window', async () => {
    const run = await open(`partition with (k of S) begin
      from S#debounce(10)#window.length(2) select k, sum(burst) as n insert into Out; end;`);
    run.send('S', ['a', 1], ['a', 1]).at(5).send('S', ['b', 1]).at(20).send('S', ['a', 1]).at(50);
    expect(run.timedRows).toEqual([
      [10, 'a', 2],
      [15, 'b', 1],
      [30, 'a', 3],
    ]);
  });

  it('gives what it holds at the end to the batches after it, which give it up too', async () => {
    const run = await open(`from S#debounce(10)#window.lengthBatch(5) select v insert into Mid;
      from Mid#window.timeBatch(1 min) select sum(v) as total output every 3 events insert into Out;`);
    run.send('S', ['a', 1]).at(20).send('S', ['a', 2]).app.flush();
    expect(run.rows).toEqual([[3]]);
  });

  it('whose timer throws is an error record, and later timers still fire', async () => {
    const ticker = streamProcessor({
      name: 'ticker',
      params: {},
      columns: { due: 'long' },
      process: (ctx) => [1, 2].forEach((time) => void ctx.schedule(time)),
      onTimer: (ctx, due) => (due === 1 ? ctx.emit(null) : ctx.emit(null, due)),
    });
    const run = (await open('from S#ticker() insert into Out;', ticker)).send('S', ['a', 1]).at(5);
    expect(run.messages).toEqual(['ticker: it declares 1 columns, but emitted 0 values']);
    expect(run.timedRows).toEqual([[2, null, null, 2]]);
  });
});

describe("a user's window", () => {
  const TOTAL = 'select sum(v) as total insert all events into Out;';

  it.each([
    ['a query', `from S#window.lease(v) ${TOTAL}`],
    ['a partition', `partition with (k of S) begin from S#window.lease(v) ${TOTAL} end;`],
    ['a named window', `define window W (k string, v int) lease(v); from S insert into W; from W ${TOTAL}`],
    ['a join', `from S#window.lease(v) join R#window.length(1) on S.k == R.k ${TOTAL}`],
  ])('expires rows in any order in %s', async (_, body) => {
    const run = await open(body);
    await run.send('R', 'a').send('S', ['a', 30], ['a', 10], ['a', 20]).restart();
    expect(run.at(50).timedRows).toEqual([
      [0, 30],
      [0, 40],
      [0, 60],
      [10, 50],
      [20, 30],
      [30, null],
    ]);
  });

  it('may be only a shape', async () => {
    const run = await open('from S#window.pairs() select sum(v) as total insert into Out;');
    run.send('S', ['a', 1], ['a', 2], ['a', 4]).app.flush();
    expect(run.rows.flat()).toEqual([3, 4]);
  });

  it.each(['slide', 'batch'])('that is a %s of no rows is refused', async (kind) => {
    const none = window({ name: 'none', params: {}, shape: { kind, count: 0 } });
    await expect(open('from S#window.none() insert into Out;', none)).rejects.toThrow('whole number from 1');
  });

  it('may show a row that it turns away as expired, which takes nothing from the readers of a named window', async () => {
    const onRow = (ctx, row) => (ctx.size < 2 ? ctx.keep(row) : ctx.expire(row));
    const run = await open(
      `define window W (k string, v int) firstTwo(); from S insert into W; from W ${TOTAL}`,
      window({ name: 'firstTwo', params: {}, onRow }),
    );
    expect(run.send('S', ['a', 1], ['a', 2], ['a', 4]).rows.flat()).toEqual([1, 3, 3]);
  });

  it.each([
    [{ onRow: async () => {} }, 'it returned a promise'],
    [{ onRow: (ctx) => ctx.keep({}) }, 'it acted on something that is not one of its rows'],
    [{ onRow: (ctx) => ctx.schedule(5) }, 'it sets a timer, but has no onTimer'],
    [{ onRow: (ctx, row) => [ctx.keep(row), ctx.keep(row)] }, 'it cannot keep a row that is in the window'],
    [{ onRow: (ctx, row) => [ctx.keep(row), ctx.expire(row)], order: 'never' }, "it declares the order 'never'"],
  ])('that breaks a rule is an error record (%#)', async (policy, message) => {
    const run = await open(
      'from S#window.faulty() insert into Out;',
      window({ name: 'faulty', params: {}, ...policy }),
    );
    expect(run.send('S', ['a', 1]).messages).toEqual([expect.stringContaining(`faulty: ${message}`)]);
  });
});

describe('rows that a window only passes on', () => {
  it('are not kept by a named window', async () => {
    const run = await open('define window W (k string) delay(10); from R insert into W; from W insert into Out;');
    expect(run.send('R', 'a').at(20).timedRows).toEqual([[10, 'a']]);
    expect(run.query('from W')).toEqual([]);
  });

  it('look for partners in a join, and are not found by it afterwards', async () => {
    const run = await open('from R#window.delay(10) join S#window.length(5) on S.k == R.k select v insert into Out;');
    run.send('R', 'a').at(5).send('S', ['a', 1]).at(20).send('S', ['a', 2]);
    expect(run.timedRows).toEqual([
      [5, 1],
      [10, 1],
    ]);
  });
});

it('a partial match on which a filter fails does not hold up the others', async () => {
  const run = await start(`define stream A (n int); define stream B (n int);
    from every a=A -> b=B[n < a.n * a.n] select a.n as first, b.n as second insert into Out;`);
  run.send('A', 100_000, 3).send('B', 1);
  expect(run.rows).toEqual([[3, 1]]);
  expect(run.messages).toEqual(['10000000000 does not fit an int']);
});
