// Workers start only on half a million rows, which is too slow for `npm test`.
import { loadProject } from 'millrace';
import { expect, test } from 'vitest';
import { inFolder, open, quiet, times } from '../database/support.js';

test('workers give the rows of one thread, and the same line for a bad one', async () => {
  const count = 520_000;
  const rows = times(count, (n) => (n % 3 ? `${n},5" ab cd\n` : `${n},"a\n""b"",\nc"\n`)).join('');
  const { path } = await inFolder({ 'good.csv': `n,s\n${rows}`, 'bad.csv': `n,s\n${rows}x,y\n` });
  const said = [];
  const db = await open({ workers: 2, logger: { ...quiet, debug: (message) => said.push(message) } });
  const thirds = Math.ceil(count / 3);
  expect(await db.values(`SELECT s, count(*), max(n) FROM '${path('good.csv')}' GROUP BY s ORDER BY s`)).toEqual([
    ['5" ab cd', count - thirds, count - 2],
    ['a\n"b",\nc', thirds, count - 1],
  ]);
  expect(said).toEqual([]);
  await expect(db.query(`SELECT sum(n) FROM '${path('bad.csv')}'`)).rejects.toThrow(
    `bad.csv:${count + 2 * thirds + 2}: n: `,
  );
});

test("workers load a project's function under its created name, with its resources", async () => {
  const { path } = await inFolder({
    'functions/place.js': `import { isMainThread } from 'node:worker_threads';
      import { scalar } from 'millrace/sdk';
      export const where = scalar({ name: 'place:where', params: { n: 'long' }, returns: 'string', setup({ resources }) {
        const word = isMainThread ? 'main' : resources.text('word.txt');
        return () => word;
      } });`,
    'word.txt': 'worker',
    ...Object.fromEntries(times(3, (n) => [`d/${n}.csv`, `n\n${'1\n'.repeat(180_000)}`])),
  });
  const db = await open({ catalog: (await loadProject(path(''))).catalog, workers: 2, logger: quiet });
  expect(
    await db.values(`ADD FILE '${path('word.txt')}'; CREATE FUNCTION w AS 'place.where' USING 'word.txt';
      SELECT w(n) AS thread, count(*) FROM '${path('d')}' GROUP BY thread ORDER BY thread`),
  ).toEqual([
    ['main', 180_000],
    ['worker', 360_000],
  ]);
});
