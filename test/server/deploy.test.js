import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually, scaleBy, TOTALS, workspace } from './support.js';

let shop;
let server;

beforeAll(async () => {
  shop = workspace({ 'totals.siddhi': TOTALS });
  server = await shop.serve();
  shop.write('functions/scale.ts', scaleBy(2));
});
afterAll(() => shop.close());

async function succeed(...args) {
  const { code, stdout, stderr } = await shop.run(args);
  expect(code, stderr).toBe(0);
  return stdout + stderr;
}

async function scaled(n) {
  await server.ok('POST /api/apps/totals/streams/In', [{ n }]);
  return (await server.ok('POST /api/apps/totals/query', `from Seen on n == ${n} select scaled`))[0]?.scaled;
}

// Each test goes on from the one before, as a user would.

test('one command deploys an app with its functions, and SQL can call them', async () => {
  expect(await succeed('deploy', 'totals.siddhi')).toContain('Deployed the app totals as version 1');
  expect(await scaled(1)).toBe(2);
  expect(await server.ok('GET /api/apps/totals')).toBe(TOTALS);
  expect(await succeed('sql', 'SELECT scale(21) AS n', '--server', server.url)).toBe('{"n":42}\n');
  expect(await server.ok('GET /api/functions')).toContainEqual(
    expect.objectContaining({ name: 'scale', bundle: 'shop' }),
  );
  expect(await server.ok('GET /metrics')).toContain('millrace_function_calls_total{app="totals",function="scale"} 1');
});

test('a fixed function takes over live, and error records are sent again', async () => {
  expect(await scaled(-1)).toBeUndefined();
  await eventually(async () => expect((await server.ok('GET /api/apps/totals/errors')).total).toBe(1));
  expect(await succeed('errors', 'totals')).toContain('negative');
  shop.write('functions/scale.ts', scaleBy(10));
  expect(await succeed('deploy')).toMatch(/The app totals changed over.*kept +table Seen/s);
  expect(await succeed('errors', 'totals', '--resend')).toBe('Resent 1 error record\n');
  expect(await server.ok('POST /api/apps/totals/query', 'from Seen select scaled')).toEqual([
    { scaled: 2 },
    { scaled: -10 },
  ]);
});

test('a function that its app cannot call is refused, unless the app changes with it', async () => {
  shop.write('functions/scale.ts', 'export default function scale(n: number, by: number): number { return n * by; }');
  expect(await shop.run(['deploy'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('the app totals cannot go on'),
  });
  shop.write('totals.siddhi', TOTALS.replace('scale(n)', 'scale(n, 100)'));
  expect(await succeed('deploy', 'totals.siddhi', '--dry-run')).toContain('Would deploy the app totals as version 2');
  expect(await scaled(2)).toBe(20);
  await succeed('deploy', 'totals.siddhi');
  expect(await scaled(3)).toBe(300);
  expect(await succeed('rollback', 'totals')).toContain('Deployed the app totals as version 3');
  expect(await scaled(4)).toBe(8);
});

test('state that does not fit is lost only on request', async () => {
  const changed = TOTALS.replace('scaled double', 'scaled string').replace('scale(n)', "'x'");
  shop.write('totals.siddhi', changed);
  expect(await shop.run(['deploy', 'totals.siddhi', '--app-only', '--dry-run'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/totals would refuse this.*--discard-state "table Seen"/s),
  });
  const { status, body } = await server.call('PUT /api/apps/totals', changed);
  expect(status).toBe(409);
  expect(body.error.changes).toContainEqual(expect.objectContaining({ id: 'table Seen', outcome: 'refused' }));
  expect(await scaled(5)).toBe(10);
  expect(await server.call('DELETE /api/bundles/shop')).toMatchObject({ status: 409 });
  await server.ok('PUT /api/apps/totals?discardState=table+Seen', changed);
  expect(await server.ok('POST /api/apps/totals/query', 'from Seen')).toEqual([]);
});

test('a pipeline is deployed, fed and followed like an app', async () => {
  shop.write(
    'double.yaml',
    `stages:
  - source: { type: inMemory, options: { topic: numbers } }
  - { name: doubled, set: { /n: "\${scale(record:value('/n'))}" } }
  - sink: { type: log }`,
  );
  await succeed('deploy', 'double.yaml', '--app-only');
  const tail = await server.follow('/api/apps/double/streams/doubled');
  await server.ok('POST /api/apps/double/streams/records', [{ n: 4 }]);
  await eventually(() => expect(tail.text).toContain('data: {"n":8}'));
  await server.ok('DELETE /api/apps/double');
  await eventually(() => expect(tail.text).toContain('event: end'));
});

test("on-demand queries have the newest functions and allowed modules, whatever the app's text names", async () => {
  await server.ok('POST /api/apps/totals/streams/In', [{ n: 6 }]);
  shop.write('functions/scale.ts', scaleBy(7));
  shop.write('millrace.yaml', "allow:\n  - { module: 'node:path', exports: { extname: string->string } }");
  await succeed('deploy');
  const query = "from Seen select scale(n) as n, calljs('node:path', 'extname', 'a.csv') as type";
  expect(await server.ok('POST /api/apps/totals/query', query, { as: 'read' })).toEqual([{ n: 42, type: '.csv' }]);
});

test('list, inspect and remove', async () => {
  expect(await succeed('list')).toMatch(/totals +siddhiql +4 +running.*shop +5 .* scale/s);
  expect(await succeed('inspect', 'totals')).toMatch(/QUERY.*total.*back to 1/s);
  await succeed('remove', 'totals');
  await server.ok('DELETE /api/bundles/shop');
  expect(await server.ok('GET /api/apps')).toEqual([]);
  expect((await server.call('POST /api/sql', 'SELECT scale(1)')).body.error.code).toBe('compile');
});
