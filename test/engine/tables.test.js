import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { check, start } from '../support/running.js';

/** `#` marks where a comparison is wrapped, for the copy of the app in which no index can serve it. */
const CONDITIONS = [
  '#(T.id == id)',
  '#(T.k == k)',
  '#(k == T.k) and #(T.n == n)',
  '#(T.n == x)',
  '#(T.x == n)',
  '#(T.n > n)',
  '#(T.n >= x) and #(T.n < n + 2)',
  '#(x >= T.x)',
  '#(T.x > x) and #(T.k != k)',
  '#(T.k < k)',
  '#(T.id <= id) and #(T.k == k)',
  '#(T.id == id) or #(T.n == n)',
];

const ACTIONS = [
  (on) => `delete T on ${on}`,
  (on) => `update T set T.n = T.n + 1, T.k = k on ${on}`,
  (on) => `update T set T.x = x on ${on}`,
  (on) => `update or insert into T set T.n = n on ${on}`,
];

const INDEXES = ['', "@Index('n') @Index('x')", "@Index('k') @Index('id')"];

const ATTRIBUTES = '(id int, k string, n long, x double)';
const row = fc.tuple(
  fc.nat(7),
  fc.constantFrom('a', 'b', '', null),
  fc.constantFrom(0, 1, 2, 3, 2n ** 60n, null),
  fc.constantFrom(-0, 1, 1.5, 2, Number.NaN, Number.POSITIVE_INFINITY, null),
);
const condition = fc.constantFrom(...CONDITIONS);
const design = fc.record({
  key: fc.constantFrom('', "@PrimaryKey('id')", "@PrimaryKey('id', 'k')"),
  indexes: fc.constantFrom(...INDEXES),
  action: fc.constantFrom(...ACTIONS),
  on: fc.tuple(condition, condition, condition),
});
const moves = fc.array(fc.tuple(fc.constantFrom('Add', 'Add', 'Change', 'Ask'), row), { maxLength: 40, size: 'max' });

async function play({ key, indexes, action, on }, steps, indexed) {
  const [changed, joined, tested] = on.map((text) => text.replaceAll('#', indexed ? '' : 'not not '));
  const run = await start(`
    define stream Add ${ATTRIBUTES}; define stream Change ${ATTRIBUTES}; define stream Ask ${ATTRIBUTES};
    ${key} ${indexed ? indexes : ''} define table T ${ATTRIBUTES};
    from Add insert into T;
    from Change ${action(changed)};
    from Ask as a left outer join T on ${joined.replace(/(?<![.\w])(id|k|n|x)\b/g, 'a.$1')}
    select T.id, T.k, T.n, T.x insert into Out;
    from Ask select (${tested}) in T as found insert into OutFound;`);
  for (const [index, [stream, values]] of steps.entries()) {
    if (indexed && index === 20) await run.restart();
    run.send(stream, values);
  }
  const asked = run.query(`from T on ${indexed ? 'n >= 1 and n <= 2' : 'not not (n >= 1 and n <= 2)'}`);
  return { log: run.log, errors: run.messages, rows: run.query('from T'), asked };
}

describe('a table', () => {
  it('gives the same with indexes as by scanning', () =>
    check(60, design, moves, async (chosen, steps) => {
      expect(await play(chosen, steps, true)).toEqual(await play(chosen, steps, false));
    }));

  const KEYED = `define stream S (k string, n int); @PrimaryKey('k') define table T (k string, n int); from S insert into T;`;

  it('refuses a duplicate key with an error record, and takes the rest of the chunk', async () => {
    const run = (await start(KEYED)).sendChunk('S', [
      ['a', 1],
      ['a', 2],
      ['b', 3],
    ]);
    expect(run.query('from T')).toEqual([
      ['a', 1],
      ['b', 3],
    ]);
    expect(run.errors).toMatchObject([
      { message: 'Table T already has a row with the primary key k = "a"', input: { k: 'a', n: 2 } },
    ]);
  });

  it('can be written on demand', async () => {
    const run = (await start(KEYED)).send('S', ['a', 1], ['b', 2]);
    run.query("select 'c' as k, 3 as n insert into T");
    run.query("update T set T.n = T.n * 10 on T.k != 'a'");
    run.query("delete T on T.k == 'b'");
    run.query("select 'a' as k, 7 as n update or insert into T on T.k == k");
    expect(run.query('from T select k, n order by n desc')).toEqual([
      ['c', 30],
      ['a', 7],
    ]);
  });

  it('can be changed by the query that is joining it', async () => {
    const run = await start(`define stream S (k string); define table T (k string, n int);
      from S join T on S.k == T.k select T.k, n + 1 as n insert into T;`);
    run.send('T', ['a', 0]).send('S', 'a', 'a');
    expect(run.query('from T select n').flat()).toEqual([0, 1, 1, 2]);
  });
});
