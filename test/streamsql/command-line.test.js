import { expect, test } from 'vitest';
import { jsonLines, project } from '../cli/millrace.js';

const FILES = {
  'app.ssql': `CREATE INPUT STREAM Trades (symbol string, size string);
    CREATE STREAM Failed;
    CREATE OUTPUT STREAM Totals;
    SELECT Shout(symbol) AS symbol, sum(int(size)) AS total FROM Trades[SIZE 60 ADVANCE 60 TIME] GROUP BY symbol
      INTO Totals ERROR INTO Failed;
    CREATE STREAM Unseen AS SELECT total FROM Totals;`,
  'millrace.yaml': 'aliases:\n  Shout: str:upper\n',
  'in.csv': 'ts,symbol,size\n1000,a,1\n2000,a,two\n3000,a,4\n61000,a,8\n',
};

test('run replays a file, and gives the output streams and the errors that nothing reads', async () => {
  const { code, stdout, stderr } = await project(FILES).run('run app.ssql --input in.csv --time ts');
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(jsonLines(stdout)).toMatchObject([
    { '@stream': 'Failed', tuple: { size: 'two' } },
    { '@stream': 'Totals', symbol: 'A', total: 5 },
    { '@stream': 'Totals', symbol: 'A', total: 8 },
  ]);
});

test('a time window over a file needs --time', async () => {
  const { code, stderr } = await project(FILES).run('run app.ssql --input in.csv');
  expect([code, stderr]).toEqual([2, expect.stringContaining('--time COLUMN')]);
});

test('explain shows the plan, and check a code frame', async () => {
  const folder = project({ ...FILES, 'bad.ssql': 'CREATE METRONOME M (t, 1);' });
  const [explained, checked] = await Promise.all([folder.run('explain app.ssql'), folder.run('check bad.ssql')]);
  expect(explained.stdout).toMatch(/a compiled batch.*errors into Failed/s);
  expect([checked.code, checked.stderr]).toEqual([2, expect.stringMatching(/bad\.ssql:1:8.*METRONOME.*\^{9}/s)]);
});
