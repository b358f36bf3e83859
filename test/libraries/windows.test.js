import { window } from 'millrace/sdk';
import { describe, expect, it } from 'vitest';
import { open, openQuery } from '../library/queries.js';
import { play } from './support.js';

const KEYED = 'k string, v int';
const valuesOf = async (query, steps, events) => (await play(KEYED, `${query} select v`, steps, events)).rows.flat();

/** What a join finds in the window, and in a named window of the same kind, after these rows. */
async function contentsOf(call, rows) {
  const run = await open(`define stream S (${KEYED}); define window W (${KEYED}) ${call};
    from S[k != '?'] insert into W;
    from S[k == '?'] as q unidirectional join S[k != '?']#window.${call} as w select w.v as v insert into Out;
    from S[k == '?'] as q unidirectional join W as w select w.v as v insert into Out;`);
  for (const row of [...rows, ['?', 0]]) run.send(row);
  return run.rows.flat();
}

describe('a dropped row', () => {
  const rows = [
    ['a', 1],
    ['b', 2],
    ['a', 4],
  ];

  it.each(['frequent(2, k)', 'lossyFrequent(0.2, 0.1, k)'])("leaves each key's latest in %s", async (call) => {
    expect(await contentsOf(call, rows)).toEqual([2, 4, 2, 4]);
    const run = await play(KEYED, `#window.${call} select sum(v) as total`, rows, 'all');
    expect(run.rows.flat()).toEqual([1, 3, 6]);
  });

  it("needs the order 'any'", async () => {
    const functions = [window({ name: 'forgetful', order: 'fifo', onRow: (ctx, row) => ctx.drop(row) })];
    const run = await openQuery('v int', '#window.forgetful()', 'current', { functions });
    run.send([1]);
    expect(run.errors).toEqual([expect.stringContaining("must declare the order 'any'")]);
  });
});

describe('unique', () => {
  it('a batch expires when the next period closes, even an empty one', async () => {
    const query = '#window.unique:timeBatch(k, 100) select currentTimeMillis() as at';
    expect((await play(KEYED, query, [['a', 1], 1000], 'all')).rows.flat()).toEqual([100, 200]);
  });

  it.each(['lengthBatch(k, 5)', 'firstTimeBatch(k, 1 sec)', 'externalTimeBatch(k, v, 1 sec)'])(
    '%s gives up its batch when a finite input ends',
    async (call) => {
      const run = await play(KEYED, `#window.unique:${call} select v`, [
        ['a', 1],
        ['b', 2],
      ]);
      run.finish();
      expect(run.rows.flat()).toEqual([1, 2]);
    },
  );
});

describe('reorder', () => {
  it('gives up what it holds when a finite input ends', async () => {
    const run = await play(
      KEYED,
      '#reorder:kslack(v) select v',
      [10, 5, 20, 18, 19].map((v) => ['', v]),
    );
    run.finish();
    expect(run.rows.flat()).toEqual([10, 5, 18, 19, 20]);
  });

  it('akslack waits less where the mean allows it', async () => {
    const heldBack = async (spread) => {
      const run = await openQuery('t long, v double', '#reorder:akslack(t, v, 50L) select t');
      for (let n = 1; n <= 500; n++) run.send([n * 10 - (n % 5 === 0 ? 200 : 0), 100 + spread * (n % 2 ? 1 : -1)]);
      return 500 - run.rows.length;
    };
    expect(await heldBack(0)).toBeLessThan(2);
    expect(await heldBack(500)).toBeGreaterThan(10);
  });
});

describe('where Siddhi is wrong', () => {
  it('length forgets a replaced event', async () => {
    const rows = [
      ['a', 1],
      ['b', 2],
      ['a', 3],
      ['c', 4],
    ];
    expect(await valuesOf('#window.unique:length(k, 2)', rows, 'expired')).toEqual([1, 2]);
    expect(await contentsOf('unique:length(k, 2)', rows)).toEqual([3, 4, 3, 4]);
  });

  it.each(['ever', 'first'])('%s does not glue keys together', async (name) => {
    const { rows } = await play('a string, b string', `#window.unique:${name}(a, b) select count() as n`, [
      ['ab', 'c'],
      ['a', 'bc'],
    ]);
    expect(rows.flat()).toEqual([1, 2]);
  });

  it('partitions do not share keys', async () => {
    const run = await open(`define stream S (${KEYED});
      partition with (v of S) begin from S#window.unique:lengthBatch(k, 2) select k, v insert into Out; end;`);
    for (const row of [
      ['a', 1],
      ['b', 2],
      ['b', 1],
    ])
      run.send(row);
    expect(run.rows).toEqual([
      ['a', 1],
      ['b', 1],
    ]);
  });

  it('deduplicate takes an int duration', async () => {
    expect(await valuesOf('#unique:deduplicate(k, 100)', [['a', 1], 100, ['a', 2], 101, ['a', 3]])).toEqual([1, 3]);
  });

  it('timeLengthBatch keeps what comes after an early batch', async () => {
    const steps = [['a', 1], ['b', 2], ['c', 3], 100];
    expect(await valuesOf('#window.unique:timeLengthBatch(k, 100, 2)', steps)).toEqual([1, 2, 3]);
  });

  it('an event that has waited the timeout comes out, with all before it', async () => {
    const query = '#reorder:kslack(v, 100L) select v, currentTimeMillis() as at';
    const { rows } = await play(KEYED, query, [['', 50], ['', 30], 40, ['', 20], ['', 40], 500]);
    expect(rows).toEqual([
      [50, 0],
      [20, 100],
      [30, 100],
      [40, 140],
    ]);
  });
});
