import { expect, test } from 'vitest';
import { complaintOf, sampleDatabase } from './support.js';

const db = await sampleDatabase();

test.each([
  ['SELECT a, FROM t', 'syntax', 'FROM', 'Leave out the last comma'],
  ['SELECT * FORM t', 'syntax', 'FORM', 'Did you mean "from"?'],
  ['SELECT a FROM t WEHRE a > 1', 'syntax', 'a', 'Did you mean "where" for "WEHRE"?'],
  ['SELEC 1', 'syntax', 'SELEC', 'Did you mean "select"?'],
  ["SELECT 'open", 'syntax', "'", 'never closed'],
  ['SELECT ‘a’', 'syntax', '‘a’', 'Curly quotes'],
  ['SELECT TOP 5 a FROM t', 'syntax', '5', 'Write LIMIT'],
  ['SELECT 1 FROM t JOIN t u', 'syntax', '', 'CROSS JOIN'],
  ['SELECT CAST(a AS intger) FROM t', 'unknown-type', 'intger', 'Did you mean "integer"?'],
  ['SELECT CAST(a AS DECIMAL(2,3)) FROM t', 'invalid-type', '2,3', '1 to 38 digits'],
  ['SELECT a FROM tt', 'unknown-table', 'tt', 'The tables are t'],
  ['SELECT u.a FROM t', 'unknown-table', 'u', 'The tables are t'],
  ['SELECT "hello" FROM t', 'unknown-column', '"hello"', "single quotes: 'hello'"],
  ['SELECT t.z FROM t', 'unknown-column', 'z', 'Its columns are a, b, c'],
  ['SELECT a FROM t, t u', 'ambiguous-column', 'a', 'Write t.a or u.a'],
  ['SELECT a FROM t ORDER BY 2', 'unknown-column', '2', 'from 1 to 1'],
  ['SELECT struct(a).z FROM t', 'unknown-field', 'z', 'Its fields are a'],
  ['SELECT cuont(*) FROM t', 'unknown-function', 'cuont', 'Did you mean "count"?'],
  ['SELECT length(a) FROM t', 'argument-type', 'a', 'CAST(… AS string)'],
  ['SELECT b, count(*) FROM t GROUP BY a', 'ungrouped-column', 'b', 'Add it to GROUP BY'],
  ['SELECT a FROM t WHERE sum(a) > 1', 'misplaced-aggregate', 'sum', 'use HAVING'],
  ['SELECT sum(count(*)) FROM t', 'misplaced-aggregate', 'count', 'another aggregate'],
  ['SELECT (SELECT sum(t.a) FROM t u) FROM t', 'misplaced-aggregate', 'sum(t.a)', 'query around'],
  ['SELECT a FROM t WHERE rank() OVER () = 1', 'misplaced-window', 'rank', 'QUALIFY'],
  ['SELECT rank() FROM t', 'missing-over', 'rank', 'needs OVER'],
  [
    'SELECT sum(a) OVER (ORDER BY b RANGE 1 PRECEDING) FROM t',
    'invalid-frame',
    'RANGE 1 PRECEDING',
    'a number or a time',
  ],
  ['SELECT a, explode(array(1)) FROM t', 'misplaced-table-function', 'explode(array(1))', 'LATERAL VIEW'],
  ['SELECT explode(explode(array(1)))', 'wrong-kind', 'explode', 'table function'],
  ['SELECT explode(array(1)) AS (p, q)', 'column-count', 'p', 'gives 1 column, and AS names 2'],
  ['SELECT (SELECT a, b FROM t)', 'column-count', 'SELECT a, b FROM t', 'must give 1 column'],
  ['SELECT 1 UNION SELECT 1, 2', 'column-count', 'SELECT 1, 2', 'must give 1 column'],
  ['SELECT a FROM t UNION SELECT true', 'type-mismatch', 'SELECT true', 'cannot mix a long with a bool'],
  ["SELECT b + 'x' FROM t", 'type-mismatch', 'b', 'joined by ||'],
  ['SELECT 1 FROM t WHERE a', 'type-mismatch', 'a', 'needs a condition'],
  ["SELECT DATE '2023-02-29'", 'invalid-value', "'2023-02-29'", 'not a valid date'],
  ["SELECT b RLIKE '(' FROM t", 'invalid-argument', "'('", 'pattern'],
  ["SELECT date_trunc('fortnight', now())", 'invalid-argument', "'fortnight'", 'must be one of year'],
  ['SELECT DISTINCT a FROM t ORDER BY c', 'unselected-key', 'c', 'what is selected'],
  ['SELECT rand() AS r FROM t WHERE r > 0.5', 'volatile-alias', 'r', 'subquery'],
  ['SELECT eventTimestamp() FROM t', 'wrong-kind', 'eventTimestamp', 'time of an event'],
  ['SELECT reorder:kslack(a) FROM t', 'wrong-kind', 'reorder:kslack', 'stream processor'],
  ['SELECT ?', 'missing-parameter', '?', 'parameter 1'],
])('%s', async (sql, code, at, words) => {
  const complaint = await complaintOf(db, sql);
  expect(complaint).toMatchObject({ code, at });
  expect(complaint.text).toContain(words);
});

test('mistakes are reported together, each with its line', async () => {
  const error = await db.query('SELECT x,\n  y\nFROM t').catch((thrown) => thrown);
  expect(error.diagnostics.map(({ line, column }) => [line, column])).toEqual([
    [1, 8],
    [2, 3],
  ]);
  expect(error.message).toContain('2 |   y');
});
