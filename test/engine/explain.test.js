import { compile } from 'millrace';
import { expect, it } from 'vitest';
import { explainPlan } from '../../dist/plan/explain.js';

const DEFINITIONS = `define stream A (k string, v int); define stream B (k string, v int);
  @PrimaryKey('k') @Index('v') define table T (k string, v int);`;

const explain = async (query) => explainPlan((await compile(`${DEFINITIONS} ${query};`)).plan);
const WINDOWS = 'from A#window.length(5) join B#window.length(5)';

it.each([
  [`${WINDOWS} on A.k == B.k and A.v < B.v`, 'each event of A looks up B.k in a hash index'],
  [`${WINDOWS} on A.v < B.v`, 'each event of A scans all rows'],
  [`${WINDOWS} on A.k == B.k or A.v == B.v`, 'each event of B scans all rows'],
  ['from A join T on T.k == A.k', 'each event of A looks up T.k in the primary key'],
  ['from A join T on T.v > A.v', 'each event of A looks up a range of T.v in an ordered index'],
  ['from A join T on T.k != A.k', 'each event of A scans all rows'],
  ['from A[(T.v == v) in T]', '"in T" looks up T.v in a hash index'],
  ['from every a=A -> B[k == a.k]', 'each event looks up a.k in a hash index'],
  ['from every a=A -> B[v > a.v]', 'each event scans all partial matches'],
])('explain says how %s searches', async (input, line) => {
  expect(await explain(`${input} select 1 as one insert into Out`)).toContain(line);
});
