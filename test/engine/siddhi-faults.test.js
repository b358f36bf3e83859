// What Siddhi 5.1 gets wrong in joins, tables, patterns, partitions and aggregations, each with the right result.
import { describe, expect, it } from 'vitest';
import { start } from '../support/running.js';

const STREAMS = ['A', 'B', 'C'].map((name) => `define stream ${name} (v int);`).join(' ');

/** Plays a script such as `A1 @50 B2`: an event of A with the value 1, a move of the clock, and so on. */
async function play(body, script) {
  const run = await start(`${STREAMS} ${body}`);
  for (const [, what, number] of script.matchAll(/(\S)(\d+)/g)) {
    if (what === '@') run.at(Number(number));
    else run.send(what, Number(number));
  }
  return run;
}

const spelt = (rows) => rows.map((row) => row.map(String).join()).join(' ');

it.each([
  [
    'an old batch cannot be joined',
    'from A#window.lengthBatch(2) join B select A.v insert into Out;',
    'A1 A2 A3 A4 A5 B0',
    '3 4',
  ],
  [
    'a filter on a table applies',
    'define table T (v int); from A insert into T; from B join T[v > 1] select T.v insert into Out;',
    'A1 A2 B0',
    '2',
  ],
  [
    'a filter on a named window applies',
    'define window W (v int) length(5); from A insert into W; from B#window.length(1) join W[v > 1] select W.v insert into Out;',
    'A1 A2 B0 A1 A3',
    '2 3',
  ],
  [
    'max over a named window follows expiry',
    'define window W (v int) length(2); from A insert into W; from W select max(v) as high insert into Out;',
    'A9 A9 A1 A2 A0',
    '9 9 9 2 2',
  ],
  [
    'timeBatch in a partition flushes every key',
    'partition with (v of A) begin from A#window.timeBatch(10) select v, count() as n insert into Out; end;',
    'A1 A2 A1 @10',
    '1,2 2,1',
  ],
])('%s', async (_, body, script, rows) => {
  expect(spelt((await play(body, script)).rows)).toBe(rows);
});

describe.each(['', "@Index('k')", "@PrimaryKey('k')"])('in a table with "%s"', (annotation) => {
  const rowsAfter = async (body, script, query = 'from T') => {
    const table = `${annotation} define table T (k int, n int); from A select v as k, 10 as n insert into T;`;
    return spelt((await play(table + body, script)).query(query));
  };

  it.each([
    ['set can read the column that it changes', 'from B update T set T.n = T.n + 1 on T.k == v;', 'A1 B1 B1', '1,12'],
    [
      'update or insert follows set',
      'from B select v as k, 0 as n update or insert into T set T.n = 7 on T.k == k;',
      'A1 B1 B2',
      '1,7 2,0',
    ],
    ['an insert after the last row was deleted is kept', 'from B delete T on T.k == v;', 'A1 A2 B2 A3', '1,10 3,10'],
    [
      'each assignment sees the row as it was',
      'from B update T set T.k = T.n, T.n = T.k on T.k == v;',
      'A1 B1',
      '10,1',
    ],
  ])('%s', async (_, body, script, rows) => {
    expect(await rowsAfter(body, script)).toBe(rows);
  });

  it('having on demand sees only the finished total', async () => {
    expect(await rowsAfter('', 'A1 A2 A3', 'from T select sum(n) as total having total < 25')).toBe('');
  });
});

describe('with a primary key and an index', () => {
  const TABLE = "@PrimaryKey('k') @Index('n') define table T (k int, n int);";

  it('a dropped duplicate is in no index', async () => {
    const run = await play(`${TABLE} from A select 1 as k, v as n insert into T;`, 'A1 A2');
    expect([run.query('from T on n == 2'), run.query('from T on n > 0')]).toEqual([[], [[1, 1]]]);
    expect(run.errors).toHaveLength(1);
  });

  it('an update never merges rows', async () => {
    const run = await play(
      `${TABLE} from A select v as k, v as n insert into T; from B update T set T.k = v on T.n > 0;`,
      'A1 A2 B5',
    );
    expect(spelt(run.query('from T'))).toBe('5,1 2,2');
    expect(run.errors).toHaveLength(1);
  });
});

it.each([
  ['and matches when its left side comes last', 'a=A and b=B', 'B1 A2', '0,2,1'],
  ['within holds for a later every', 'a=A -> every b=B within 10 millisec', 'A1 @10 B2 @11 B3', '10,1,2'],
  [
    'within repeats no match after every (x or y)',
    'every (a=A or C) -> b=B within 10 millisec',
    'A1 @20 A2 B3',
    '20,2,3',
  ],
  ['every with a minimum of 0 matches again', 'every a=A<0:2> -> b=B', 'A1 B2 A3 B4', '0,1,2 0,null,2 0,3,4 0,null,4'],
  [
    'a first absence starts again at each event',
    'not A for 10 millisec -> a=C -> b=B',
    '@5 A0 @12 C1 B2 @15 C3 B4',
    '15,3,4',
  ],
  [
    'each partial match has its own timer',
    'every a=A -> b=B[v == a.v] or not C for 10 millisec',
    'A1 A2 @5 B1 @20',
    '5,1,1 10,2,null',
  ],
  [
    'a broken absence in a leading every starts afresh',
    'every (a=A -> not C for 10 millisec -> b=B)',
    'A1 @5 C0 A2 @15 B3',
    '15,2,3',
  ],
  ['a sequence can need two of a kind', 'every a=A<2:3>, b=B', 'A1 B2 A3 A4 B5', '0,3,5'],
  ['a sequence can end in +', 'every a=A, b=B+', 'A1 B2 B3', '0,1,2'],
  ['and in a sequence lets nothing in between', 'every a=A, b=B and C', 'A1 B2 B3 C0 A4 C0 B5', '0,4,5'],
])('%s', async (_, pattern, script, rows) => {
  const run = await play(`from ${pattern} select a[0].v as x, b[0].v as y insert into Out;`, script);
  expect(spelt(run.timedRows)).toBe(rows);
});

describe('in an aggregation', () => {
  it.each([
    ['a bucket that has just closed is there', 'A select sum(v) as x', 'A1 @1000 A2 @2000', '0L, 9000L', '0,1 1000,2'],
    ['a filter drops only what fails it', 'A[v > 1] select sum(v) as x', 'A1 A2 A3', '0L, 9000L', '0,5'],
    ['the mean of integers is not truncated', 'A select avg(v) as x', 'A1 A2', '0L, 9000L', '0,1.5'],
    [
      'arithmetic stays within a bucket',
      'A select sum(v) * 2 + count() as x',
      'A1 @1000 A2',
      '0L, 9000L',
      '0,3 1000,5',
    ],
    ['a bound never splits a bucket', 'A select sum(v) as x', 'A1 @1100 A2 @1900 A4', '1L, 1500L', '1000,6'],
  ])('%s', async (_, definition, script, bounds, rows) => {
    const run = await play(`define aggregation G from ${definition} aggregate every sec ... min;`, script);
    expect(spelt(run.query(`from G within ${bounds} per 'sec'`))).toBe(rows);
  });
});
