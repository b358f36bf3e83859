import { Activity, CompileError, compile, SnapshotError } from 'millrace';
import { aggregate, scalar, sink, streamProcessor, window } from 'millrace/sdk';
import { describe, expect, it } from 'vitest';
import { start } from '../support/running.js';

const S = 'define stream S (k string, v int);';
const named = (body, name = 'q') => `@info(name='${name}') from ${body} insert into Out;`;
const TOTAL = named('S#window.length(3) select sum(v) as total', 'total');
const outcomes = (changes) => Object.fromEntries(changes.map(({ id, outcome }) => [id, outcome]));
const feed = (run, ...values) => run.send('S', ...values.map((v) => ['a', v]));
const refusalOf = (promise) => promise.then(() => 'It was accepted', String);

const tally = (callbacks) => ({
  functions: [aggregate({ name: 'tally', params: { v: 'int' }, returns: 'int', ...callbacks })],
});
const FIRST = { init: () => ({ n: 0 }), add: (s, v) => Object.assign(s, { n: s.n + v }), result: (s) => s.n };
const SECOND = {
  init: () => ({ sum: 0 }),
  add: (s, v) => Object.assign(s, { sum: s.sum + 10 * v }),
  result: (s) => s.sum,
};
const removing = (callbacks) => ({ ...callbacks, remove: (s, v) => callbacks.add(s, -v) });

describe('a replaced app', () => {
  it('keeps an unchanged query when another is put above it', async () => {
    const run = feed(await start(S + TOTAL), 1, 2);
    const changes = await run.app.replace(`${S} ${named('S#window.length(3) select count() as total')} ${TOTAL}`);
    expect(outcomes(changes)).toEqual({ 'query q': 'new', 'query total': 'kept' });
    expect(feed(run, 4, 8).rows.slice(2)).toEqual([[1], [7], [2], [14]]);
  });

  it('keeps a running total through another name, projection, having, output and attribute', async () => {
    const run = feed(await start(S + named('S select sum(v) as total')), 1, 2);
    const edited = `define stream S (v int, k string, more bool);
      @info(name='r') from S select k, 2 * sum(v) as twice having twice > 8 insert into Other;`;
    expect(await run.app.replace(edited)).toMatchObject([{ id: 'query r', outcome: 'kept' }]);
    const heard = [];
    run.app.on('Other', (event) => heard.push(event));
    run.send('S', [1, 'b', true], [1, 'b', true]);
    expect(heard).toEqual([{ k: 'b', twice: 10 }]);
  });

  it('gives a query with no name a short id, by which its state is discarded', async () => {
    const text = (size) => `${S} from S#window.length(${size}) select sum(v) as total insert into Out;`;
    const run = feed(await start(text(3)), 1, 2);
    const { changes, message } = await run.app.replace(text(4)).catch((error) => error);
    const { id, text: shown } = changes.find(({ outcome }) => outcome === 'refused');
    expect([id, shown]).toEqual([expect.stringMatching(/^query [\da-f]{6}$/), expect.stringMatching(/^from S/)]);
    expect(message).toContain(`${id} (from S`);
    expect(run.app.metrics().state).toMatchObject([{ id, rows: 2 }]);
    expect(outcomes(await run.app.replace(text(4), { discardState: [id] }))[id]).toBe('dropped');
    expect(feed(run, 4).rows.at(-1)).toEqual([4]);
  });

  it('keeps its timers, tables and aggregations', async () => {
    const text = `${S} define table T (k string, v int); from S insert into T;
      define aggregation G from S select sum(v) as total aggregate every sec;
      ${named('S#window.timeBatch(100) select sum(v) as total')}`;
    const run = feed(await start(text), 1, 2).at(60);
    await run.app.replace(text);
    expect(feed(run, 4).at(500).timedRows).toEqual([[100, 7]]);
    expect(run.query('from T select sum(v) as total')).toEqual([[7]]);
    expect(run.query("from G within 0L, 1000L per 'sec' select total")).toEqual([[7]]);
  });

  it('keeps inputs, detached methods, listeners and error handlers', async () => {
    const run = await start(S + TOTAL);
    const input = run.app.input('S');
    const { send, sendValues } = input;
    const heard = [];
    const remove = run.app.on('Out', ({ total }) => heard.push(total));
    for (let round = 0; round < 2; round++) await run.app.replace(S + TOTAL);
    input.send({ v: 1 });
    send({ v: 2 });
    remove();
    sendValues(['a', 4]);
    send({ v: 'bad' });
    expect([heard, run.rows, run.errors.length]).toEqual([[1, 3], [[1], [3], [7]], 1]);
    await run.app.replace('define stream Other (v int);');
    expect(() => input.send({ v: 1 })).toThrow('no stream, table or window named "S"');
  });

  it('takes in the events that came while it was being prepared', async () => {
    const run = feed(await start(S + TOTAL, { keepRows: true }), 1);
    const next = await run.app.prepare(S + TOTAL.replace('sum', 'min'));
    expect(outcomes(next.dryRun())).toEqual({ 'query total': 'rebuilt' });
    feed(run, -5);
    next.takeOver();
    expect(feed(run, 3).rows).toEqual([[1], [-4], [-5]]);
    expect(() => next.takeOver()).toThrow('taken over already');
  });

  it('cannot take over in the middle of an event, but can after it', async () => {
    const run = await start(S + TOTAL);
    const next = await run.app.prepare(S + TOTAL);
    const remove = run.app.on('Out', () => next.takeOver());
    expect(feed(run, 1).messages).toEqual([expect.stringContaining('while an event is being processed')]);
    remove();
    expect(outcomes(next.takeOver())).toEqual({ 'query total': 'kept' });
  });

  it('leaves unchanged sinks open, and loses nothing while changed ones open', async () => {
    const log = [];
    const probe = sink({
      name: 'probe',
      options: { id: 'string' },
      open: async ({ options }) => log.push(`open ${options.id}`),
      write: ({ options }, { total }) => void log.push(`${options.id} ${total}`),
      close: () => void log.push('close'),
    });
    const text = (id) => `${S} @sink(type='probe', id='${id}') define stream Out (total long); ${TOTAL}`;
    const run = feed(await start(text('a'), { functions: [probe] }), 1);
    await run.app.replace(text('a'));
    const next = await run.app.prepare(text('b'));
    feed(run, 2);
    next.takeOver();
    feed(run, 4);
    await next.connected();
    await feed(run, 8).app.stop();
    expect(log).toEqual(['open a', 'a 1', 'a 3', 'close', 'open b', 'b 7', 'b 14', 'close']);
  });
});

describe('a refusal', () => {
  it.each([
    ['S#window.length(4) select sum(v) as total', /change to its window/],
    ['S[v > 0]#window.length(3) select sum(v) as total', /change to its filter/],
    ['S#window.length(3) select sum(v) as total group by k', /group by has changed.*keepRows/],
  ])('of %s says why, and the old version runs on', async (body, reason) => {
    const run = feed(await start(S + TOTAL), 1, 2);
    const error = await run.app.replace(S + named(body, 'total')).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SnapshotError);
    expect(error.changes).toEqual([{ id: 'query total', outcome: 'refused', reason: expect.stringMatching(reason) }]);
    expect(feed(run, 4).rows.at(-1)).toEqual([7]);
    const changes = await run.app.replace(S + named(body, 'total'), { discardState: ['query total'] });
    expect([outcomes(changes), feed(run, 8).rows.at(-1)]).toEqual([{ 'query total': 'dropped' }, [8]]);
  });

  it('follows from a mistake in the text, or from an add that throws on an old row', async () => {
    const run = feed(await start(S + TOTAL, { keepRows: true }), 1, 2);
    await expect(run.app.replace(`${S} from Nowhere insert into Out;`)).rejects.toThrow(CompileError);
    const picky = tally({ ...FIRST, add: () => expect.fail('no twos') });
    expect(await refusalOf(run.app.replace(S + TOTAL.replace('sum', 'tally'), picky))).toMatch(/tally: no twos/);
    expect(feed(run, 4).rows.at(-1)).toEqual([7]);
  });

  it('covers the readers of a discarded window, and rows that wait in an output rate', async () => {
    const text = `${S} define window W (k string, v int) length(2); from S insert into W;
      ${named('W select sum(v) as total')} ${named('S select v + 0L as total output every 5 events', 'slow')}`;
    const { app } = feed(await start(text), 1, 2);
    const changes = await app.replace(text.replace('0L', '1L'), { discardState: ['window W'], dryRun: true });
    expect(outcomes(changes)).toMatchObject({ 'window W': 'dropped', 'query q': 'refused', 'query slow': 'refused' });
  });
});

describe('new code behind the same name', () => {
  const RUNNING = S + named('S select tally(v) as total group by k');

  it('is rebuilt from the rows of a window or a join', async () => {
    for (const input of ['S#window.length(3)', 'S#window.length(3) join T']) {
      const text = `${S} define table T (u int); ${named(`${input} select tally(v) as total`)}`;
      const run = feed((await start(text, tally(removing(FIRST)))).send('T', 0), 1, 2, 3, 4);
      expect(outcomes(await run.app.replace(text, tally(removing(SECOND))))['query q']).toBe('rebuilt');
      expect(feed(run, 5).rows.at(-1)).toEqual([120]);
    }
  });

  it('is refused where there are no rows and no migrate, unlike the same code again', async () => {
    const run = feed(await start(RUNNING, tally(FIRST)), 1, 2);
    expect(outcomes(await run.app.replace(RUNNING, tally(FIRST)))).toEqual({ 'query q': 'kept' });
    for (const changed of [SECOND, { ...FIRST, stateVersion: 2 }])
      expect(await refusalOf(run.app.replace(RUNNING, tally(changed)))).toMatch(/tally has changed, it has no migrate/);
  });

  it.each(['replace', 'restore'])('goes through migrate on %s, and a dry run changes nothing', async (way) => {
    const run = feed(await start(RUNNING, tally(FIRST)), 1, 2);
    const migrate = (old, version) => Object.assign(old, { sum: 10 * old.n + version, n: 'spoilt' });
    const next = tally({ ...SECOND, stateVersion: 2, migrate });
    expect(outcomes(await run.app.replace(RUNNING, { ...next, dryRun: true }))).toEqual({ 'query q': 'migrated' });
    await (way === 'replace' ? run.app.replace(RUNNING, next) : run.restart(RUNNING, next));
    expect(feed(run, 4).rows.at(-1)).toEqual([71]);
  });

  it('of a scalar applies to the rows in a window, and otherwise to later events', async () => {
    const fee = (call) => ({ functions: [scalar({ name: 'fee', params: { v: 'int' }, returns: 'int', call })] });
    const text = S + named('S#window.length(3) select sum(fee(v)) as t') + named('S select sum(fee(v)) as t', 'all');
    const run = feed(await start(text, { ...fee((v) => v), keepRows: true }), 1, 2);
    const changes = await run.app.replace(
      text,
      fee((v) => 10 * v),
    );
    expect(outcomes(changes)).toEqual({ 'query q': 'rebuilt', 'query all': 'kept' });
    expect(feed(run, 4).rows.slice(-2)).toEqual([[70], [43]]);
  });

  const counting = { name: 'nth', columns: { n: 'int' }, init: () => ({ n: 0 }) };
  it.each([
    [
      'S#nth() select n',
      (more) => streamProcessor({ ...counting, process: (ctx, row) => ctx.emit(row, ++ctx.state.n), ...more }),
      { process: (ctx, row) => ctx.emit(row, ctx.state.n + 2) },
      22,
    ],
    [
      'S#window.nth() select count() as n',
      (more) => window({ ...counting, onRow: (ctx, row) => void (++ctx.state.n > 0 && ctx.keep(row)), ...more }),
      { onRow: (ctx, row) => void (ctx.state.n === 20 && ctx.keep(row)) },
      3,
    ],
  ])('in %s needs a migrate', async (body, define, changed, expected) => {
    const text = S + named(body);
    const run = feed(await start(text, { functions: [define()] }), 1, 2);
    expect(await refusalOf(run.app.replace(text, { functions: [define(changed)] }))).toMatch(/nth has changed/);
    await run.app.replace(text, { functions: [define({ ...changed, migrate: ({ n }) => ({ n: 10 * n }) })] });
    expect(feed(run, 3).rows.at(-1)).toEqual([expected]);
  });
});

describe('metrics', () => {
  const TEXT = `${S} ${named('S[half(v) > 0]#window.length(3) select k, sum(v) as t group by k')}
    partition with (k of S) begin @info(name='p') from S#window.length(1) select v insert into Each; end;`;
  const halving = (onCall = () => {}) =>
    scalar({
      name: 'half',
      params: { v: 'int' },
      returns: 'int',
      call(v) {
        if (v < 0) throw new Error('negative');
        onCall();
        return v >> 1;
      },
    });

  it('count events, calls, errors and state, across a replacement', async () => {
    const run = feed(await start(TEXT, { functions: [halving()], metrics: true }), 1, -1, 2);
    await run.app.replace(TEXT);
    run.sendChunk('S', [
      ['b', 4],
      ['b', 6],
    ]);
    expect(run.app.metrics()).toEqual({
      streams: expect.arrayContaining([
        { name: 'S', events: 5 },
        { name: 'Out', events: 2 },
      ]),
      queries: [
        { name: 'q', eventsIn: 5, eventsOut: 2 },
        { name: 'p', eventsIn: 5, eventsOut: 5 },
      ],
      functions: expect.arrayContaining([
        { name: 'half', calls: 5, errors: 1, seconds: expect.any(Number) },
        { name: 'sum', calls: 3, errors: 0, seconds: 0 },
      ]),
      state: [
        { id: 'query q', rows: 3, groups: 2, keys: 0 },
        { id: 'query p', rows: 2, groups: 0, keys: 2 },
      ],
    });
  });

  it('tell a reader of shared memory which function is running', async () => {
    const activity = new Activity();
    const supervisor = new Activity(activity.buffer);
    const seen = [];
    const functions = [halving(() => seen.push(supervisor.running))];
    feed(await start(TEXT, { functions, metrics: true, activity }), 2, -1);
    expect([seen, supervisor.running]).toEqual([['half'], undefined]);
  });

  it('add no code when they are off', async () => {
    expect((await compile(TEXT, { functions: [halving()] })).code).not.toMatch(/tally|counted/);
  });
});
