// A replaced app goes on as the new app would have, had it seen every event from the start.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { lister, STYLES } from '../support/aggregates.js';
import { check, start } from '../support/running.js';

const STREAMS = 'define stream S (k string, v int, w int); define stream T (k string, u int);';
const of = (...choices) => fc.constantFrom(...choices);

const windows = of(
  'length(3)',
  'time(25)',
  'timeLength(40, 4)',
  'lengthBatch(3)',
  'timeBatch(30)',
  'sort(3, v)',
  'session(20, k)',
  'unique(k)',
  'unique:length(k, 1)',
  'unique:time(k, 25)',
  'unique:timeBatch(k, 30, 0)',
  'externalTimeBatch(eventTimestamp(), 30)',
  'batch()',
  'externalTime(eventTimestamp(), 25)',
);
const aggregates = of(
  'sum(v)',
  'sum(v * w)',
  'max(w)',
  'min(v + 1)',
  'count()',
  'list(v)',
  'list(w - v)',
  'v',
  'w',
  'k',
);
const selections = fc
  .record({
    columns: fc.array(aggregates, { minLength: 1, maxLength: 3 }),
    groupBy: of('', 'group by k', 'group by k, w', 'group by v % 2'),
    having: of('', 'having v > 1'),
  })
  .map(({ columns, groupBy, having }) => {
    return `select ${columns.map((column, index) => `${column} as x${index}`)} ${groupBy} ${having}`;
  });
const value = fc.integer({ min: 0, max: 4 });
const steps = fc.array(
  fc.record({
    wait: of(0, 0, 5, 20),
    other: of(false, false, true),
    row: fc.tuple(of('a', 'b'), value, fc.option(value)),
  }),
  { maxLength: 14, size: 'max' },
);

function play(run, events) {
  for (const { wait, other, row } of events) {
    run.at(run.clock.now() + wait);
    if (other) run.send('T', row.slice(0, 2));
    else run.send('S', row);
  }
}

/** False if the change was refused. The old version must then go on as if nothing had been tried. */
async function goesOnAsNew([before, after], [early, late], { style = [], live = true, keepRows = true }) {
  const list = lister(style);
  const run = await start(before, { functions: list.functions, keepRows });
  play(run, early);
  const foreseen = await run.app.replace(after, { dryRun: true });
  // Like any new query, one that had no state starts empty.
  fc.pre(!/from W|->/.test(after) || foreseen.every(({ outcome }) => outcome !== 'new'));
  const accepted = foreseen.every(({ outcome }) => outcome !== 'refused');
  if (!accepted) await expect(run.app.replace(after)).rejects.toMatchObject({ changes: foreseen });
  else if (live) expect(await run.app.replace(after)).toEqual(foreseen);
  else await run.restart(after);

  const reference = await start(accepted ? after : before, lister(style));
  play(reference, early);
  for (const each of [run, reference]) {
    each.log.length = 0;
    play(each, late);
    each.at(each.clock.now() + 100);
    await each.app.stop();
  }
  expect(run.log).toEqual(reference.log);
  expect([run.errors, list.misuses, list.live.size]).toEqual([[], [], 0]);
  return accepted;
}

const ways = fc.record({ style: of(...Object.values(STYLES)), live: fc.boolean() });
const windowed = fc
  .tuple(
    windows,
    of('', '[w != 2]'),
    of('', 'all events'),
    of('', "@info(name='q')"),
    fc.boolean(),
    selections,
    selections,
  )
  .map(([window, filter, events, name, partitioned, ...both]) =>
    both.map((selection) => {
      const query = `${name} from S[v < 4]#window.${window}${filter} ${selection} insert ${events} into Out;`;
      return STREAMS + (partitioned ? `partition with (k of S) begin ${query} end;` : query);
    }),
  );

it('rebuilds any selection from the rows of a window', () =>
  check(100, windowed, fc.tuple(steps, steps), ways, async (texts, events, way) => {
    expect(await goesOnAsNew(texts, events, way)).toBe(true);
  }));

it('is right or refuses without keepRows', () =>
  check(60, windowed, fc.tuple(steps, steps), ways, async (texts, events, way) => {
    await goesOnAsNew(texts, events, { ...way, keepRows: false });
  }));

it('goes on after a dry run as if there had been none', () =>
  check(40, windowed, steps, steps, async ([before, after], early, late) => {
    const [run, reference] = await Promise.all([0, 1].map(() => start(before, { ...lister([]), keepRows: true })));
    for (const each of [run, reference]) play(each, early);
    await run.app.replace(after, { dryRun: true });
    for (const each of [run, reference]) play(each, late);
    expect([run.log, run.errors]).toEqual([reference.log, []]);
  }));

const others = fc
  .tuple(
    of(
      ['S#window.length(3) join T#window.time(30) on S.k == T.k', ''],
      ['S#window.sort(2, v) left outer join T#window.lengthBatch(2) on S.k == T.k', ''],
      ['W', 'define window W (k string, v int, w int) length(3); from S insert into W;'],
      ['every a=S -> b=T[k == a.k]', ''],
    ),
    ...[0, 1].map(() => fc.subarray(['v', 'w', 'sum(v)', 'max(v)', 'list(v)', 'min(w)'], { minLength: 1 })),
  )
  .map(([[input, definitions], ...both]) =>
    both.map((columns) => {
      const list = columns.map((column, index) => `${column} as x${index}`).join();
      const selected = input.includes('->') ? list.replace(/\b[vw]\b/g, 'a.$&') : list;
      return `${STREAMS} ${definitions} @info(name='q') from ${input} select ${selected} insert into Out;`;
    }),
  );

it('is right or refuses for joins, named windows and patterns', () =>
  check(80, others, fc.tuple(steps, steps), ways, fc.boolean(), async (texts, events, way, keepRows) => {
    await goesOnAsNew(texts, events, { ...way, keepRows });
  }));

const overNamedWindow = fc
  .tuple(of('length(3)', 'time(25)'), of('', '[v > 0]'), selections, selections)
  .map(([window, filter, ...both]) =>
    both.map(
      (selection) => `${STREAMS} define window W (k string, v int, w int) ${window}; from S insert into W;
      @info(name='q') from W${filter} ${selection} insert into Out;`,
    ),
  );

it('rebuilds any selection from the rows of a named window', () =>
  check(60, overNamedWindow, fc.tuple(steps, steps), ways, async (texts, events, way) => {
    expect(await goesOnAsNew(texts, events, way)).toBe(true);
  }));
