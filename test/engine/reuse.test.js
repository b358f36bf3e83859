import { compile } from 'millrace';
import { scalar } from 'millrace/sdk';
import { expect, test } from 'vitest';

async function run(query, traits = {}) {
  const seen = { calls: 0, rows: [], errors: [] };
  const call = (n) => {
    seen.calls++;
    if (n < 0) throw new Error('negative');
    return n * 10;
  };
  const score = scalar({ name: 'score', params: { n: 'int' }, returns: 'int', call, ...traits });
  const app = await compile(`define stream S (n int); ${query} insert into Out;`, { functions: [score] });
  app.on('Out', (row) => seen.rows.push(row));
  app.onError(({ input }) => seen.errors.push(input));
  await app.start();
  for (const n of [-1, 1, 2, 3]) app.input('S').send({ n });
  return seen;
}

test('a call that leads the filter and is selected too runs once for each row', async () => {
  expect(await run('from S[score(n) > 10] select n, score(n) + 1 as s having s < 30')).toEqual({
    calls: 4,
    rows: [{ n: 2, s: 21 }],
    errors: [{ n: -1 }],
  });
});

test('a call that a condition guards is not made sooner', async () => {
  expect(await run('from S[n > 2 and score(n) > 10] select score(n) as s')).toEqual({
    calls: 2,
    rows: [{ s: 30 }],
    errors: [],
  });
});

test('a call that is not deterministic runs wherever it is written', async () => {
  expect(await run('from S[score(n) > 20] select score(n) as s', { deterministic: false })).toMatchObject({ calls: 5 });
});
