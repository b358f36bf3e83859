import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const WIDE = "(select range as i, upper(repeat('x', 2000) || range) as s from range(100000)) t";
const QUERIES = {
  'One partition of a window function': `select max(x) from (select lag(s) over () as x from ${WIDE}) q`,
  'The values that an aggregate keeps': `select size(collect_list(s)) from ${WIDE} group by least(i, 5000)`,
  'a join with no equality': `select max(s) from range(200000) r (k) full join ${WIDE} on k < i`,
  'a recursive UNION': `with recursive r as (select s from ${WIDE} union select s from r) select count(*) from r`,
  'count(*)': 'select count(*), median(range) from range(10000)',
};

/** `hoard` stands for a program that takes a megabyte for each thousand rows, and lets them go at row 0. */
const PROGRAM = `import { database } from 'millrace';
  import { scalar } from 'millrace/sdk';
  let kept;
  function call(n) {
    if (n === 0) kept = [];
    if (n % 1000 === 0) kept.push(new Array(2 ** 17).fill(0.5));
    return n;
  }
  const hoard = scalar({ name: 'hoard', params: { n: 'long' }, returns: 'long', call });
  const db = await database({ workers: 1, functions: [hoard] });
  for (const sql of process.argv.slice(1)) console.log(await db.query(sql).then(JSON.stringify, ({ message }) => message));`;

async function answersInSmallHeap(queries) {
  const args = ['--max-old-space-size=96', '--input-type=module', '--eval', PROGRAM, ...queries];
  const { stdout } = await promisify(execFile)(process.execPath, args);
  return stdout.trim().split('\n');
}

test('what cannot spill ends in an error before the heap is full, and the next query runs', async () => {
  const answers = await answersInSmallHeap(Object.values(QUERIES));
  expect(answers).toEqual(Object.keys(QUERIES).map((part) => expect.stringContaining(part)));
});

test('a query is not blamed for what the rest of the program holds', async () => {
  const answers = await answersInSmallHeap([
    "select max('a' || hoard(range)) as x from range(40000)",
    'with recursive r (n) as (select 0 union select cast(hoard(n) + 1000 as int) from r where n < 39000) select max(n) as x from r',
    "select count(m) as x from (select max('a' || range) as m from range(200000) group by range) q",
  ]);
  expect(answers).toEqual(['[{"x":"a9999"}]', '[{"x":39000}]', '[{"x":200000}]']);
});
