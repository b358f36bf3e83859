import fc from 'fast-check';
import { CompileError, compile } from 'millrace';
import { expect, test } from 'vitest';
import { check } from '../support/running.js';

const BASE = `CREATE INPUT STREAM S (k string, x int, xs list(int)); CREATE OUTPUT STREAM Out;
  CREATE TABLE T (k string PRIMARY KEY, x int);\n`;

const compiled = (text) => compile(text, { file: 'app.ssql' }).then((app) => app.stop());

// The ‹marked› text is what the code frame underlines.
test.each([
  ['‹APPLY› JAVA "com.acme.Op" FROM S INTO Out', 'APPLY is not supported'],
  ['‹MERGE› S, S USING x INTO Out', 'MERGE is not supported'],
  ['CREATE STREAM B AS ‹BSORT› S ON x SLACK 2', 'BSORT is not supported'],
  ['CREATE ‹METRONOME› M (t, 1)', 'METRONOME is not supported'],
  ['CREATE ‹MATERIALIZED› WINDOW W AS S[SIZE 2 TUPLES]', 'CREATE MATERIALIZED WINDOW is not supported'],
  ['CREATE ‹DISK› TABLE D (k int PRIMARY KEY)', 'A DISK table is not supported'],
  ['CREATE WINDOW W (SIZE 1 ADVANCE 1 TUPLES ‹VALID› ALWAYS)', 'VALID ALWAYS is not supported'],
  ['DELETE FROM T USING S WHERE true ‹RETURNING› T.k', 'RETURNING is not supported'],
  ['SELECT * ‹AS› old_* FROM S INTO Out', 'Renaming a wildcard is not supported'],
  ['SELECT a.x FROM PATTERN S a ‹AND› S b WITHIN 1 TIME INTO Out', 'AND in a pattern is not supported'],
  ['SELECT count() n FROM S[SIZE 2 TUPLES OFFSET ‹1›] INTO Out', 'OFFSET in a window of TUPLES is not supported'],
  ['SELECT a.x FROM S[SIZE 4 ADVANCE ‹2› TUPLES] a, S[SIZE 1 TUPLES] b INTO Out', 'other than 1 in a join'],
  ['SELECT count() n FROM S[SIZE 2 ADVANCE ‹3› TUPLES] INTO Out', 'cannot ADVANCE by more than its SIZE'],
  ['SELECT count() n FROM S[SIZE ‹0› TIME] INTO Out', 'SIZE must be a number of seconds above 0'],
  ['SELECT count() n FROM S[SIZE 1 ON ‹k›] INTO Out', 'not a string'],
  ['SELECT count() n FROM S[‹SIZE 1e9 ADVANCE 1 ON x›] INTO Out', 'would be open at once'],
  ['SELECT ‹sum(x)› AS s FROM S INTO Out', 'sum needs the window of one stream'],
  ['SELECT ‹openval()› AS s FROM S INTO Out', 'openval needs a window'],
  ['SELECT x FROM S LIMIT ‹1› INTO Out', 'ORDER BY and LIMIT cannot act'],
  ['SELECT k FROM S FOREACH xs AS ‹x› INTO Out', 'The stream already has a field "x"'],
  ['SELECT ‹x + 1› FROM S INTO Out', 'This value needs a name'],
  ['SELECT ‹k› FROM S, T INTO Out', 'More than one column is named "k"'],
  ['SELECT x FROM S INTO ‹Outt›', 'There is no stream "Outt"'],
  ['CREATE STREAM ‹B›; S INTO Out', 'B has no schema, and nothing writes to it'],
  ['SELECT x FROM S WHERE ‹k == 5› INTO Out', 'A string cannot be compared with a number'],
  ['SELECT x FROM ‹T› INTO Out', 'T is a table, not a stream'],
  ['SELECT * FROM ‹Out› INTO Out', 'The fields of Out are not known yet'],
  ['INSERT INTO T SELECT k, ‹1.5› FROM S', 'x is an int, but this is a double'],
  ['SELECT x FROM S WHERE k == ‹"›a INTO Out', 'This string is never closed'],
  ['CREATE STREAM B (x ‹integer›); SELECT * FROM B INTO Out', 'There is no schema "integer"'],
])('%s', async (marked, message) => {
  const text = BASE + marked.replace(/[‹›]/g, '');
  const { diagnostics } = await compiled(text).catch((error) => error);
  expect(diagnostics.map(({ message, span }) => [message, text.slice(span.start, span.end)])).toEqual([
    [expect.stringContaining(message), /‹(.*)›/.exec(marked)[1]],
  ]);
});

test('every statement reports its mistake', async () => {
  const error = await compiled(`${BASE} SELECT y FROM S INTO Out; SELEC x FROM S; CREATE TABLE T (k int);`).catch(
    (e) => e,
  );
  expect(error.diagnostics.map(({ code }) => code)).toEqual(['unknown-column', 'syntax', 'duplicate-definition']);
});

test.each([
  ['x == true', 'Convert a value with int(…)'],
  ['nothingLikeIt(x)', 'Your own functions come from'],
  ['x IS NULL', 'Write isnull(…)'],
])('the hint for %s is in StreamSQL', async (condition, hint) => {
  await expect(compiled(`${BASE} SELECT x FROM S WHERE ${condition} INTO Out`)).rejects.toThrow(`hint: ${hint}`);
});

test('an unknown language is refused', async () => {
  await expect(compile('', { language: 'cql' })).rejects.toThrow(`"language" is 'siddhiql' or 'streamsql'`);
});

const WHOLE = [
  'SELECT k , sum ( x ) AS s , openval ( ) AS o FROM S [ SIZE 4 ADVANCE 2 ON x PARTITION BY k OFFSET 1 TIMEOUT 2 ] WHERE x > 0 HAVING s > 1 GROUP BY k ORDER BY s DESC LIMIT 1 INTO Out',
  'SELECT lastval ( k ) AS k FROM S [ PREDICATE OPEN ON x > 1 CLOSE ON count ( ) == 2 EMIT ON true ] GROUP BY k => CREATE STREAM B ; B INTO Out',
  'SELECT if isnull ( e ) then "a" + k else string ( xs [ 0 ] / 2 ) AS v FROM ( S UNION S ) FOREACH xs AS e INTO Out',
  'INSERT INTO T ( k , x ) SELECT k , x FROM S ON DUPLICATE KEY UPDATE x = T . x + S . x ERROR INTO Out',
  'UPDATE T USING S SET x = 1 WHERE T . k == S . k ; SELECT T . * FROM S OUTER JOIN T WHERE T . x IN [ 1 , 2 ] INTO Out',
  'SELECT a . x FROM S [ SIZE 2 ON x ] a , S [ SIZE 1 TIME ] b WHERE a . k = b . k INTO Out',
  'SELECT a . * FROM PATTERN ( S a -> S b ) WITHIN 2 TIME WHERE a . x < b . x INTO Out',
  'CREATE SCHEMA P ( a blob , b tuple ( c long ) ) ; CREATE TABLE U P PRIMARY KEY ( a , b ) ; CREATE INDEX I ON U ( b ) ; S INTO Out',
].map((text) => text.split(' '));

test('damaged text compiles, or gives a CompileError that says why', async () => {
  for (const words of WHOLE) await compiled(BASE + words.join(' '));
  const edits = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom('', '', 'null', '-1', '1e99', "'", ...WHOLE.flat()));
  await check(
    600,
    fc.constantFrom(...WHOLE),
    fc.array(edits, { minLength: 1, maxLength: 2 }),
    async (whole, changes) => {
      const words = changes.reduce((each, [at, count, word]) => each.toSpliced(at % each.length, count, word), whole);
      await compiled(BASE + words.join(' ')).catch((error) => {
        if (!(error instanceof CompileError)) throw error;
        expect(error.diagnostics).not.toEqual([]);
      });
    },
  );
});

test.each([
  ['brackets', `SELECT ${'('.repeat(5000)}x`],
  ['subqueries', 'SELECT * FROM ('.repeat(5000)],
  ['pipes', `S ${'=> SELECT * '.repeat(5000)} INTO Out`],
  ['operators', `SELECT sum(x${' + x'.repeat(20_000)}) AS y FROM S[SIZE 1 TUPLES] INTO Out`],
  [
    'schemas',
    Array.from({ length: 99 }, (_, n) => `CREATE SCHEMA N${n} (a ${n ? `N${n - 1}, b N${n - 1}` : 'int'});`).join(''),
  ],
])('endless %s are refused', async (_, text) => {
  await expect(compiled(BASE + text)).rejects.toMatchObject({
    diagnostics: expect.arrayContaining([expect.objectContaining({ code: 'limit' })]),
  });
});
