import { cpSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, workspace } from '../server/support.js';

// The fixture is what `kill -9` left of a server. Never make it again: add another for each new format.
test('a version 1 data folder opens, with its checkpoints, logs, keys and error records', async () => {
  const shop = workspace();
  onTestFinished(shop.close);
  cpSync(new URL('fixtures/data-v1', import.meta.url), shop.path('.millrace'), { recursive: true });
  const server = await shop.serve();
  const app = '/api/apps/orders';
  const send = (body, key) => server.ok(`POST ${app}/streams/Orders`, body, { headers: { 'idempotency-key': key } });

  expect(await send('[{"id":1,"price":8},{"id":9007199254740993,"price":16}]', 'before')).toMatchObject({
    duplicate: true,
  });
  expect(await send('{"id":3,"price":32}\n{"id":4,"price":-2}\n', 'after')).toMatchObject({ duplicate: true });
  await send('{"id":5,"price":2}', 'new');
  expect((await server.call(`POST ${app}/query`, 'from Taxed select *')).text).toBe(
    '[{"id":9007199254740993,"tax":4,"total":24},{"id":3,"tax":8,"total":47},{"id":100,"tax":1,"total":32},{"id":5,"tax":0.5,"total":4}]',
  );
  expect((await server.ok(`GET ${app}/errors`)).records).toMatchObject([
    { id: 1, function: 'shop:tax', input: '{"id":2,"price":-1}' },
    { id: 2, function: 'shop:tax', input: '{"id":4,"price":-2}' },
  ]);
  expect(await server.ok(`GET ${app}/status`)).toMatchObject({ version: 2, status: { state: 'running', restarts: 0 } });

  const tail = await server.follow('/api/apps/unique/streams/once');
  await server.ok('POST /api/apps/unique/streams/in', [{ id: 1 }, { id: 2 }, { id: 3 }]);
  await eventually(() => expect(tail.text.match(/^data: .*/gm)).toEqual(['data: {"id":3}']));
});
