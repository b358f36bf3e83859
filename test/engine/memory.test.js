import { aggregate } from 'millrace/sdk';
import { describe, expect, it } from 'vitest';
import { start } from '../support/running.js';

const STREAMS = 'define stream S (k int); define stream R (k int);';
const PURGE = "@purge(enable='true', interval='1 sec', idle.period='2 sec')";
const COUNT = 'from S select k, count() as n insert into Out;';

const keyed = (queries, annotation = '') => `${STREAMS} ${annotation} partition with (k of S) begin ${queries} end;`;

describe('a partition', () => {
  it('with @purge drops idle keys with their timers and states', async () => {
    const released = [];
    const key = aggregate({
      name: 'key',
      params: { k: 'int' },
      returns: 'int',
      init: () => [],
      add: (state, k) => void state.push(k),
      result: ([k]) => k,
      release: ([k]) => void released.push(k),
    });
    const held = 'from S#window.timeBatch(4 sec) insert into OutBatch; from S select key(k) as k insert into Keys;';
    const run = await start(keyed(COUNT + held, PURGE), { functions: [key] });
    run.send('S', 1, 2).at(1500).send('S', 1).at(2500);
    expect(released).toEqual([2]);
    expect(run.send('S', 1, 2).at(4000).rows.slice(-2)).toEqual([
      [1, 3],
      [2, 1],
    ]);
    expect(run.rowsOf('OutBatch').flat()).toEqual([1, 1, 1]);
  });

  it('refuses a null key with an error record', async () => {
    const run = (await start(keyed(COUNT))).sendChunk('S', [[1], [null], [1]]);
    expect(run.rows).toEqual([[1, 2]]);
    expect(run.messages).toEqual(['The partition key is null, so the event belongs to no instance']);
  });

  it.each([
    ['a count', COUNT, [0, 2]],
    ['half a batch', 'from S#window.lengthBatch(2) select k, count() as n insert into Out;', [0, 2]],
    ['a partial match', 'from every a=S -> b=S select a.k insert into Out;', [0]],
    ['a global stream to hear', 'from R select 0 as k insert into Out;', [0]],
  ])('keeps a key that has %s while thousands of others come', async (_, query, last) => {
    const run = await start(keyed(query));
    for (let k = 0; k < 10_000; k++) run.send('S', k);
    run.log.length = 0;
    run.send('S', 0).send('R', 0);
    expect(run.rows[0]).toEqual(last);
    expect(run.rows).toHaveLength(query.includes('from R') ? 10_000 : 1);
  });
});

it.each([
  ['a time window in a partition', keyed('from S#window.time(10) select count() as n insert into Counts;')],
  ['partial matches in a partition', keyed('from every a=S -> b=S within 10 millisec select a.k insert into Pairs;')],
  [
    'a join in a partition',
    keyed('from S#window.time(10) as a join S#window.session(10) as b on a.k == b.k select a.k insert into Pairs;'),
  ],
  ...['timeBatch(10, 0)', 'unique:timeBatch(k, 10, 0)', 'unique:timeLengthBatch(k, 10, 0, 5)'].map((window) => [
    `${window} in a partition`,
    keyed(`from S#window.${window} select count() as n insert into Counts;`),
  ]),
  [
    "a table's rows",
    `${STREAMS} @primaryKey('k') define table T (k int);
    from S insert into T; from S#window.delay(10) delete T on T.k == k;`,
  ],
  ['partial matches', `${STREAMS} from every a=S -> R[k == a.k] within 10 millisec select a.k insert into Pairs;`],
  ['a join', `${STREAMS} from S#window.time(10) left outer join R#window.time(10) select count() as n insert into N;`],
  [
    'a delay before a table',
    `${STREAMS} define table T (k int); from S#window.delay(1) left outer join T select count() as n insert into N;`,
  ],
])('a snapshot keeps nothing of %s once its time has passed', async (_, text) => {
  const run = await start(text);
  const afterOne = run.send('S', 0).at(30).app.snapshot().length;
  for (let k = 0; k < 1000; k++) run.send('S', k);
  expect(run.app.snapshot().length).toBeGreaterThan(afterOne + 2000);
  expect(run.at(60).app.snapshot().length).toBeLessThan(afterOne + 200);
});

it('an outer join keeps no record of unmatched rows that can never leave', async () => {
  const run = await start(`define stream S (v int); define stream T (v int);
    define window W (v int) length(1) output current events; from S insert into W;
    from W left outer join T#window.length(1) on W.v == T.v select count() as n insert into Out;`);
  const sizeAfter = (rows) => run.send('S', ...new Array(rows).fill(1)).app.snapshot().length;
  expect(sizeAfter(10) + 50).toBeGreaterThan(sizeAfter(1000));
  run.send('T', 2).send('S', 2).send('T', 3).send('S', 1);
  expect(run.rows.slice(-2)).toEqual([[1011], [1011]]);
});

describe('a join finds its partners in places that other keys have left', () => {
  const SIDES = 'define stream S (k int, v string); define stream R (k int, v string);';
  const JOIN =
    'from S#window.length(50) join R#window.length(50) on S.k == R.k select S.v as s, R.v as r insert into Out;';
  const KEYS = Array.from({ length: 10_000 }, (_, k) => k);

  it('as windows move on', async () => {
    const run = await start(SIDES + JOIN);
    for (const k of KEYS) run.send('S', [k, `s${k}`]).send('R', [k - 20, `r${k}`], [-k - 100, 'alone']);
    expect(run.rows).toEqual(KEYS.slice(20).map((k) => [`s${k - 20}`, `r${k}`]));
  });

  it('as a partition is purged', async () => {
    const run = await start(`${SIDES} ${PURGE} partition with (k of S, k of R) begin ${JOIN} end;`);
    run.send('S', [1, 'purged'], [1, 'too']).at(1500).send('S', [2, 'kept']).at(2500);
    run.send('S', [3, 'new']).send('R', [1, 'a'], [2, 'b'], [3, 'c']);
    expect(run.rows).toEqual([
      ['kept', 'b'],
      ['new', 'c'],
    ]);
  });
});
