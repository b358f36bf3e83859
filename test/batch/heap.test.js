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

const PROGRAM = `import { database } from 'millrace';
  const db = await database({ workers: 1 });
  for (const sql of process.argv.slice(1)) console.log(await db.query(sql).then(JSON.stringify, ({ message }) => message));`;

test('what cannot spill ends in an error before the heap is full, and the next query runs', async () => {
  const args = ['--max-old-space-size=96', '--input-type=module', '--eval', PROGRAM, ...Object.values(QUERIES)];
  const { stdout } = await promisify(execFile)(process.execPath, args);
  expect(stdout.trim().split('\n')).toEqual(Object.keys(QUERIES).map((part) => expect.stringContaining(part)));
});
