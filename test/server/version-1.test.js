import { cpSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { workspace } from './support.js';

// version-1/ was left by a server that was killed. Every release must open it, so never make it anew.
test('a data folder of version 1 opens, with its checkpoint, log, versions, bundle and table', async () => {
  const shop = workspace();
  onTestFinished(() => shop.close());
  cpSync(new URL('version-1', import.meta.url), shop.path('.millrace'), { recursive: true });
  const server = await shop.serve();

  const retry = await server.ok('POST /api/apps/totals/streams/In', [{ n: 2 }], {
    headers: { 'idempotency-key': 'second' },
  });
  expect(retry.duplicate).toBe(true);
  const tail = await server.follow('/api/apps/totals/streams/Totals');
  await server.ok('POST /api/apps/totals/streams/In', [{ n: 10 }]);
  await expect.poll(() => tail.text).toContain('{"total":12}');
  expect(await server.ok('POST /api/apps/totals/query', 'from Seen select scaled')).toEqual(
    [2, 4, 20].map((scaled) => ({ scaled })),
  );
  expect((await server.ok('GET /api/apps/totals/errors')).records).toMatchObject([{ input: '{"n":-1}' }]);
  expect(await server.ok('GET /api/apps/totals/versions')).toMatchObject([{ version: 2 }, { version: 1 }]);
  expect(await server.ok('POST /api/sql', 'SELECT scale(a) AS b FROM t')).toEqual([{ b: 42 }]);
});
