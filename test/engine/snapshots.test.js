import fc from 'fast-check';
import { compile, SnapshotError } from 'millrace';
import { describe, expect, it } from 'vitest';
import { lister } from '../support/aggregates.js';
import { check, start } from '../support/running.js';

const ATTRIBUTES = '(id int, at long, k string, v double)';
const STREAMS = `define stream S ${ATTRIBUTES}; define stream R ${ATTRIBUTES};`;

const WINDOWS = [
  'length(3)',
  'time(40)',
  'timeLength(40, 2)',
  'externalTime(at, 40)',
  'sort(2, v)',
  'session(20, k, 10)',
  'unique(k)',
  'firstUnique(k)',
  'frequent(1, k)',
  'delay(20)',
  "expression('sum(v) < 5')",
  'lengthBatch(3)',
  'lengthBatch(2, true)',
  'timeBatch(40)',
  'timeBatch(40, 5, true)',
  'externalTimeBatch(at, 40, 0, 25)',
  'batch(1)',
  "expressionBatch('count() < 3')",
];

/** Each gives what a query reads, as `a`, and any definitions that it needs. */
const INPUTS = [
  () => ['S as a'],
  (one) => [`S#window.${one} as a`],
  (one) => [`S[v > 0]#window.${one}[v < 3] as a`],
  (one) => ['W as a', `define window W ${ATTRIBUTES} ${one}; from S insert into W;`],
  (one, two) => [`S#window.${one} as a join R#window.${two} as b on a.k == b.k`],
  (one, two) => [`S#window.${one} as a full outer join S#window.${two} as b on a.v < b.v`],
  (one, two) => [`R#window.${one} as a join W as b`, `define window W ${ATTRIBUTES} ${two}; from S insert into W;`],
  (one) => [
    `S#window.${one} as a join T on a.k == T.k`,
    `define table T ${ATTRIBUTES}; from R update or insert into T on T.v == v;`,
  ],
  () => ['every a=S -> R[k == a.k]<2> within 60 millisec'],
  () => ['every a=S -> not R[k == a.k] for 30 millisec'],
];

const SELECTIONS = [
  'a.id, a.k',
  'count() as n, sum(a.v) as total, maxForever(a.id) as high',
  'a.id, min(a.v) as low, list(a.id) as ids group by a.k',
  'a.k, stdDev(a.v) as spread, distinctCount(a.v) as n group by a.k, a.v > 1 having n < 3 order by n desc limit 2',
];

const RATES = ['all', 'first', 'last'].flatMap((kind) => [`${kind} every 3 events`, `${kind} every 30 millisec`]);

function appOf({ input, windows, selection, rate, events, wrapping }) {
  const [reading, definitions = ''] = input(...windows);
  const kind = rate?.startsWith('snapshot') ? 'all' : events;
  const query = `from ${reading} select ${selection} ${rate ? `output ${rate}` : ''} insert ${kind} events into Out;`;
  const purge = wrapping === 'purge' ? "@purge(enable='true', interval='20 millisec', idle.period='30 millisec')" : '';
  const body = ['keys', 'purge'].includes(wrapping) ? `${purge} partition with (k of S) begin ${query} end;` : query;
  return `${wrapping === 'playback' ? '@App:playback' : ''} ${STREAMS} ${definitions} ${body}`;
}

const window = fc.constantFrom(...WINDOWS);
const apps = fc
  .record({
    input: fc.constantFrom(...INPUTS),
    windows: fc.tuple(window, window),
    selection: fc.constantFrom(...SELECTIONS),
    rate: fc.oneof(fc.constant(undefined), fc.constantFrom(...RATES, 'snapshot every 30 millisec')),
    events: fc.constantFrom('current', 'all', 'expired'),
    wrapping: fc.constantFrom('none', 'keys', 'purge', 'playback'),
  })
  .map(appOf);

const event = fc.tuple(fc.constantFrom('a', 'b'), fc.constantFrom(0, 1, 2.1, 3, null));
const step = fc.record({
  stream: fc.constantFrom('S', 'S', 'R'),
  wait: fc.constantFrom(0, 5, 10, 10, 50),
  chunk: fc.array(event, { minLength: 1, maxLength: 2 }),
});

async function play(text, steps, restoreAt) {
  const run = await start(text, lister(['merge']));
  let id = 0;
  for (const [index, { stream, wait, chunk }] of steps.entries()) {
    if (restoreAt.includes(index)) await run.restart();
    const now = run.at(run.clock.now() + wait).clock.now();
    const rows = chunk.map((rest) => [id++, now, ...rest]);
    if (rows.length === 1) run.send(stream, ...rows);
    else run.sendChunk(stream, rows);
  }
  const log = run.at(run.clock.now() + 45).log.splice(0);
  run.app.flush();
  expect(run.messages).toEqual([]);
  // The keys of a partition are flushed in no particular order.
  return { log, flushed: text.includes('partition') ? run.rows.sort() : run.log };
}

it('a restored app goes on exactly as an unbroken one', () =>
  check(
    80,
    apps,
    fc.array(step, { minLength: 14, maxLength: 20 }),
    fc.tuple(fc.nat(13), fc.nat(13)),
    async (text, steps, restoreAt) => {
      expect(await play(text, steps, restoreAt)).toEqual(await play(text, steps, []));
    },
  ));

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
  ])('is refused if an aggregate with %j now has %j, so that its state has another form', async (before, after) => {
    const text = `${S} from S#window.length(2) select list(v) as listed insert into Out;`;
    const run = (await start(text, lister(before))).send('S', 1, 2);
    await expect(run.restart(text, lister(after))).rejects.toThrow(/no longer fits.*list slides by/s);
  });

  it('is refused if an aggregate of an aggregation has lost its merge', async () => {
    const text = `${S} define aggregation G from S select list(v) as listed aggregate every sec;`;
    const run = (await start(text, lister(['merge']))).send('S', 1);
    await expect(run.restart(text, lister([]))).rejects.toThrow(/aggregation G .* has lost its merge/);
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
    ['a newer version', (bytes) => bytes.with(7, 2), 'format version 2, but this Millrace reads only version 1'],
  ])('cannot be made from %s', async (_, damage, message) => {
    const run = (await start(`${S} ${total(2)}`)).send('S', 1);
    const compiling = compile(run.text, { restore: damage(run.app.snapshot()) });
    await expect(compiling).rejects.toThrow(SnapshotError);
    await expect(compiling).rejects.toThrow(message);
  });
});
