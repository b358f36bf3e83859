import { compile, SnapshotError } from 'millrace';
import { describe, expect, it } from 'vitest';
import { lister } from '../support/aggregates.js';
import { start } from '../support/running.js';

const S = 'define stream S (v int);';
const total = (size, name = '', out = 'Out') =>
  `${name && `@info(name='${name}')`} from S#window.length(${size}) select sum(v) as total insert into ${out};`;

describe('an edited app', () => {
  it('keeps state when queries move, and when spacing and comments change', async () => {
    const run = (await start(`${S} ${total(2)} ${total(3, '', 'OutMore')}`)).send('S', 1, 2);
    await run.restart(`${S} ${total(3, '', 'OutMore')} -- moved\n${total(2).replace('select', '\n  SELECT')}`);
    expect(
      run
        .send('S', 4)
        .log.slice(-2)
        .map(({ values }) => values),
    ).toEqual([[7], [6]]);
  });

  it('leaves the state of a removed query behind, with a warning', async () => {
    const run = (await start(`${S} ${total(2)} ${total(3, 'gone', 'OutMore')}`)).send('S', 1, 2);
    await run.restart(`${S} ${total(2)}`);
    expect(run.send('S', 4).rows.at(-1)).toEqual([6]);
    expect(run.warnings).toEqual(['The saved state of query gone is left behind']);
  });

  const NAMED = (size) => `${S} define window W (v int) length(${size}); from S insert into W;
    @info(name='q') from W select sum(v) as total insert into Out;`;

  it.each([
    ['a named query', `${S} ${total(2, 'q')}`, `${S} ${total(3, 'q')}`, /query q: it has changed from .*2.* to .*3/],
    ['an unnamed query', `${S} ${total(2)}`, `${S} ${total(3)}`, /it has been changed, renamed or removed/],
    ['a stream', `${S} ${total(2, 'q')}`, `define stream S (v double); ${total(2, 'q')}`, /query q: it has changed/],
    ['a table', `${S} define table T (v int); from S insert into T;`, `${S} ${total(2)}`, /table T: it has been/],
    ['a named window, with its readers', NAMED(2), NAMED(3), /window W: it has changed.*\n.*query q: it has changed/],
  ])('is refused if %s has changed, unless that is to start afresh', async (_, before, after, reason) => {
    const run = (await start(before)).send('S', 1, 2);
    const restore = run.app.snapshot();
    await expect(compile(after, { restore })).rejects.toThrow(reason);
    await run.restart(after, { discardState: true });
    expect(run.send('S', 4).rows.at(-1)).toEqual([4]);
  });

  it.each([
    [[], ['remove']],
    [['remove'], []],
    [['merge'], []],
  ])('rebuilds an aggregate with %j that now has %j, so that its state has another form', async (before, after) => {
    const text = `${S} from S#window.length(2) select list(v) as listed insert into Out;`;
    const run = (await start(text, lister(before))).send('S', 1, 2);
    await run.restart(text, lister(after));
    expect(run.app.restored).toMatchObject([{ outcome: 'rebuilt' }]);
    expect(run.send('S', 3).rows.at(-1)).toEqual(['2,3']);
  });

  it('is refused if an aggregate of an aggregation has lost its merge', async () => {
    const text = `${S} define aggregation G from S select list(v) as listed aggregate every sec;`;
    const run = (await start(text, lister(['merge']))).send('S', 1);
    await expect(run.restart(text, lister([]))).rejects.toThrow(/aggregation G: the code of list has changed/);
  });

  it('starts a new trigger or absence in the present, however long it was down', async () => {
    const run = await start(`${S} ${total(2)}`);
    const added = `define trigger Tick at every 1 sec; from Tick insert into OutTicks;
      from not S for 1 sec select 0 as silent insert into OutSilent;`;
    await run.restart(`${S} ${total(2)} ${added}`, { downUntil: 60_500 });
    expect(run.at(62_000).log.map(({ time }) => time)).toEqual([61_000, 61_500, 62_000]);
  });

  it('gives the keys of a partition a whole idle period when it gains @purge', async () => {
    const partition = `partition with (v of S) begin ${total(5)} end;`;
    const run = (await start(`${S} ${partition}`)).at(9000).send('S', 1, 2);
    await run.restart(`${S} @purge(enable='true', interval='1 sec', idle.period='5 sec') ${partition}`);
    expect(run.at(13_000).send('S', 1).at(16_000).send('S', 2).rows.flat()).toEqual([1, 2, 2, 2]);
  });
});

describe('a restored app', () => {
  it('fires the timers that it missed, each with its own time, but no start trigger', async () => {
    const run = await start(`define trigger OutStart at 'start'; define trigger OutTick at every 10 millisec;`);
    await run.at(15).restart(undefined, { downUntil: 35 });
    expect(run.at(40).log.flatMap(({ values }) => values)).toEqual([0, 10, 20, 30, 40]);
  });

  it.each([
    'T#window.sort(40, v, "desc", k) select k, sum(v) as total',
    'T#window.session(60, k) select k, sum(v) as total',
    'T#window.session(60, v, 20) select k, sum(v) as total',
    'T#window.delay(50) select k, v',
    'T#window.unique(v) select k, sum(v) as total',
    'T#window.time(50) as a join T#window.sort(30, v) as b on a.k == b.k and a.v == b.v select a.k, b.v',
  ])('goes on with many rows in %s', async (query) => {
    const text = `define stream T (k string, v double); from ${query} insert all events into Out;`;
    const [run, unbroken] = [await start(text), await start(text)];
    function feed(from, to) {
      for (let at = from; at < to; at++)
        for (const each of [run, unbroken]) each.at(at).send('T', [at % 11 ? `k${at % 23}` : null, (at * 7) % 46]);
    }
    feed(0, 100);
    await run.restart();
    feed(100, 200);
    expect([run.at(400).log, run.errors]).toEqual([unbroken.at(400).log, []]);
    expect(run.rows.length).toBeGreaterThan(150);
  });

  it('shares nothing with another from the same bytes', async () => {
    const text = `${S} ${total(2)}`;
    const restore = (await start(text)).send('S', 1, 2).app.snapshot();
    for (const v of [10, 20]) expect((await start(text, { restore })).send('S', v).rows).toEqual([[v + 2]]);
  });

  it.each([
    ['text', () => 'MRSN and so on', 'not a Millrace snapshot'],
    ['nothing', (bytes) => bytes.subarray(0, 0), 'not a Millrace snapshot'],
    ['half a snapshot', (bytes) => bytes.subarray(0, bytes.length >> 1), 'damaged or cut short'],
    ['a changed byte', (bytes) => bytes.with(40, bytes[40] ^ 1), 'damaged or cut short'],
    ['a newer version', (bytes) => bytes.with(7, 3), 'format version 3, but this Millrace reads up to version 2'],
  ])('cannot be made from %s', async (_, damage, message) => {
    const run = (await start(`${S} ${total(2)}`)).send('S', 1);
    const compiling = compile(run.text, { restore: damage(run.app.snapshot()) });
    await expect(compiling).rejects.toThrow(SnapshotError);
    await expect(compiling).rejects.toThrow(message);
  });
});
