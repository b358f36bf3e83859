import fc from 'fast-check';
import { expect, it } from 'vitest';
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

const PURGE = "@purge(enable='true', interval='20 millisec', idle.period='30 millisec')";

const WRAPPINGS = {
  plain: (definitions, query) => definitions + query,
  playback: (definitions, query) => `@App:playback ${definitions} ${query}`,
  keyed: (definitions, query) => `${definitions} partition with (k of S, k of R) begin ${query} end;`,
  purged: (definitions, query) => `${definitions} ${PURGE} partition with (k of S) begin ${query} end;`,
};

function partsOf({ input, windows, selection, rate, events }) {
  const [reading, definitions = ''] = input(...windows);
  const kind = rate?.startsWith('snapshot') ? 'all' : events;
  const query = `from ${reading} select ${selection} ${rate ? `output ${rate}` : ''} insert ${kind} events into Out;`;
  return [STREAMS + definitions, query];
}

const window = fc.constantFrom(...WINDOWS);
const apps = fc
  .record({
    input: fc.constantFrom(...INPUTS),
    windows: fc.tuple(window, window),
    selection: fc.constantFrom(...SELECTIONS),
    rate: fc.oneof(fc.constant(undefined), fc.constantFrom(...RATES, 'snapshot every 30 millisec')),
    events: fc.constantFrom('current', 'all', 'expired'),
  })
  .map(partsOf);

const step = fc.record({
  stream: fc.constantFrom('S', 'S', 'R'),
  wait: fc.constantFrom(0, 5, 10, 10, 50),
  key: fc.constantFrom('a', 'b'),
  values: fc.array(fc.constantFrom(0, 1, 2.1, 3, null), { minLength: 1, maxLength: 2 }),
});
const steps = fc.array(step, { minLength: 14, maxLength: 20 });

async function play(text, moves, { restoreAt = [], keys = ['a', 'b'] } = {}) {
  const run = await start(text, lister(['merge']));
  for (const [index, { stream, wait, key, values }] of moves.entries()) {
    if (restoreAt.includes(index)) await run.restart();
    const now = run.at(run.clock.now() + wait).clock.now();
    if (!keys.includes(key)) continue;
    const rows = values.map((v, offset) => [2 * index + offset, now, key, v]);
    if (rows.length === 1) run.send(stream, ...rows);
    else run.sendChunk(stream, rows);
  }
  const log = run.at(run.clock.now() + 45).log.splice(0);
  run.app.flush();
  expect(run.messages).toEqual([]);
  // The keys of a partition are flushed in no particular order.
  return { log, flushed: text.includes('partition') ? inAnyOrder(run.log) : run.log };
}

const inAnyOrder = (log) => log.map((row) => JSON.stringify(row)).sort();

it('a restored app goes on exactly as an unbroken one', () => {
  const texts = fc.tuple(fc.constantFrom(...Object.values(WRAPPINGS)), apps).map(([wrap, parts]) => wrap(...parts));
  return check(50, texts, steps, fc.tuple(fc.nat(13), fc.nat(13)), async (text, moves, restoreAt) => {
    expect(await play(text, moves, { restoreAt })).toEqual(await play(text, moves));
  });
});

it('a partition gives what an app for each key would', () => {
  const sharingNothing = apps.filter(([definitions]) => definitions === STREAMS);
  return check(15, sharingNothing, steps, async (parts, moves) => {
    const { log } = await play(WRAPPINGS.keyed(...parts), moves);
    const a = await play(WRAPPINGS.plain(...parts), moves, { keys: ['a'] });
    const b = await play(WRAPPINGS.plain(...parts), moves, { keys: ['b'] });
    expect(inAnyOrder(log)).toEqual(inAnyOrder([...a.log, ...b.log]));
  });
});
