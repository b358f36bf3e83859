import { readdirSync, readFileSync, statSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually, workspace } from './support.js';

const APP = `define stream In (n int);
define table T (n int);
from In insert into T;
from In select n insert into Out;`;
const ENV = { PHRASE: 'correct horse battery', DB_PASSWORD: 'tr0ub4dor&3' };

let shop;
let server;

beforeAll(async () => {
  shop = workspace();
  server = await shop.serve(['--max-body', '1MB', '--allow-host', 'stream.test', '--log-level', 'debug'], ENV);
  await server.ok('PUT /api/apps/a', APP);
});
afterAll(() => shop.close());

const statusOf = async (...args) => (await server.call(...args)).status;

test('every route takes the tokens that its description names, and no others', async () => {
  const { paths } = await server.ok('GET /api/openapi.json');
  expect(Object.keys(paths)).toEqual(
    expect.arrayContaining(['/api/apps/{name}/streams/{stream}', '/api/sql', '/metrics']),
  );
  const manual = readFileSync(new URL('../../docs/server.md', import.meta.url), 'utf8');
  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, { security }] of Object.entries(operations)) {
      const route = `${method.toUpperCase()} ${path.replace(/{\w+}/g, 'none')}`;
      if (path.startsWith('/api') || path === '/metrics')
        expect(await statusOf(route, '', { as: null }), route).toBe(401);
      const written = `${method.toUpperCase()} ${path.replace(/{(\w+)}/g, ':$1')}`;
      if (!path.startsWith('/api/studio')) expect(manual).toContain(`\`${written}\``);
      const [scope] = security[0]?.token ?? [];
      for (const as of ['send', 'read'].filter((other) => scope && other !== scope))
        expect(await statusOf(route, '', { as }), `${route} as ${as}`).toBe(403);
    }
  }
  expect(await statusOf('GET /api/apps', '', { headers: { authorization: `Bearer ${'0'.repeat(48)}` } })).toBe(401);
  expect(await statusOf('GET /healthz', '', { as: null })).toBe(200);
  if (process.platform !== 'win32') expect(statSync(shop.path('.millrace/tokens/deploy')).mode & 0o077).toBe(0);
});

test('a reading token writes nothing and runs no code', async () => {
  await server.ok('POST /api/apps/a/streams/In', [{ n: 1 }], { as: 'send' });
  const read = { as: 'read' };
  for (const query of ['delete T on true', 'select 5 as n insert into T', "from T select pmml:score('m.xml', n) as s"])
    expect(await statusOf('POST /api/apps/a/query', query, read), query).toBe(403);
  expect(await server.ok('POST /api/apps/a/query', 'from T select math:abs(n) as n', read)).toEqual([{ n: 1 }]);
  for (const sql of [
    'SELECT 1; CREATE TABLE t AS SELECT 1 AS a',
    "CREATE TEMPORARY FUNCTION f AS 'abs'",
    "ADD FILE 'x'",
  ])
    expect(await statusOf('POST /api/sql', sql, read), sql).toBe(403);
  expect(await server.ok('POST /api/sql', { sql: 'SELECT ? + 1 AS a', parameters: [1] }, read)).toEqual([{ a: 2 }]);
  expect(await server.ok('GET /api/tables')).toEqual([]);
});

test('SQL reads the folder for tables, and not the tokens', async () => {
  shop.write('.millrace/tables/t.csv', 'a\n7\n');
  expect(await server.ok('POST /api/sql', "SELECT a FROM 't.csv'")).toEqual([{ a: 7 }]);
  for (const path of ['../tokens/deploy', shop.path('.millrace/tokens/*')])
    expect((await server.call('POST /api/sql', `SELECT * FROM '${path}'`)).body.error.message).toContain('outside');
  const asStudio = await server.call(
    'POST /api/sql?project=true',
    `SELECT * FROM '${shop.path('.millrace/tokens/read')}'`,
  );
  expect(asStudio.body.error.message).toContain('outside');
});

test("Studio's editor sees the files that SQL would read, and no others", async () => {
  shop.write('private.csv', 'salary\n1\n');
  const told = async (path) => {
    const draft = { path: 'q.sql', text: `SELECT sala FROM '${path}'`, offset: 8 };
    const { offset: _, ...whole } = draft;
    return JSON.stringify([
      await server.ok('POST /api/studio/diagnostics', whole),
      await server.ok('POST /api/studio/completions', draft),
    ]);
  };
  for (const path of ['private.csv', shop.path('private.csv'), '../../private.csv'])
    expect(await told(path), path).not.toContain('salary');
  shop.write('.millrace/tables/shared.csv', 'salary\n1\n');
  expect((await told('shared.csv')).match(/salary/g).length).toBeGreaterThan(1);
});

test('another site cannot drive the server', async () => {
  const withHeaders = (headers) => statusOf('GET /api/apps', '', { headers });
  expect(await withHeaders({ host: 'rebound.test' })).toBe(403);
  expect(await withHeaders({ origin: 'http://other.test' })).toBe(403);
  expect(await withHeaders({ origin: 'null' })).toBe(403);
  expect(await withHeaders({ origin: server.url })).toBe(200);
  expect(await withHeaders({ host: 'stream.test', origin: 'https://stream.test' })).toBe(200);
  const { headers } = await server.call('OPTIONS /api/apps', '', {
    as: null,
    headers: { origin: 'http://other.test' },
  });
  expect(Object.keys(headers).join()).not.toContain('access-control');
  expect(headers['content-security-policy']).toContain("default-src 'none'");
});

test('a name is never a path', async () => {
  for (const name of ['..%2Fx', '%2Ftmp%2Fx', 'a%5Cb', '.hidden', 'a%00', 'x'.repeat(65), '%E0%A4%A']) {
    expect(await statusOf(`PUT /api/apps/${name}`, APP), name).toBe(400);
    expect(await statusOf(`PUT /api/bundles/${name}`, 'x'), name).toBe(400);
    expect(await statusOf(`DELETE /api/apps/${name}`), name).toBe(404);
  }
  expect(await statusOf('PUT /api/apps/A', APP)).toBe(409);
  expect(await statusOf('GET /api/apps/__proto__')).toBe(404);
  expect(readdirSync(shop.path('.millrace/apps'))).toEqual(['a']);
});

test('bad requests are refused in one shape', async () => {
  const refusal = async (...args) => (await server.call(...args)).body.error;
  const large = ' '.repeat(2 ** 20 + 1);
  expect(await refusal('POST /api/apps/a/streams/In', large)).toMatchObject({ code: 'too-large' });
  const chunked = { headers: { 'transfer-encoding': 'chunked' } };
  expect(await refusal('POST /api/apps/a/streams/In', large, chunked)).toMatchObject({ code: 'too-large' });
  expect(await refusal('POST /api/apps/a/streams/In', '[{"n":')).toMatchObject({ code: 'invalid' });
  expect(await refusal('GET /api/apps/a/streams/Nope')).toMatchObject({ code: 'not-found' });
  expect((await refusal('PUT /api/apps/a?dryrun=true', APP)).message).toContain('dryrun');
  expect((await refusal('PUT /api/apps/a', Buffer.from([0xff]))).message).toContain('UTF-8');
  expect((await refusal('PUT /api/bundles/b', 'no bundle')).message).toMatch(
    /^The upload of b is not a Millrace bundle/,
  );
  expect(await refusal('PUT /api/apps/a', APP.replace('select n', 'select m'))).toMatchObject({
    code: 'compile',
    diagnostics: [{ line: 4, column: 16 }],
  });
});

test('secrets reach neither replies nor the log', async () => {
  const variable = (name) => `\${${name}}`;
  const replies = [
    await server.call('PUT /api/apps/a', `${APP} from In[${variable('PHRASE')}] insert into X;`),
    await server.call('PUT /api/apps/a', `@sink(type='${variable('DB_PASSWORD')}') ${APP}`),
    await server.call('PUT /api/apps/a', `${APP} from In select '${variable('MILLRACE_TOKEN')}' as t insert into X;`),
  ];
  expect(replies.map(({ status }) => status)).toEqual([400, 400, 400]);
  const failing = 'define function f[JavaScript] return int { console.log(data[0]); throw new Error(data[0]); };';
  await server.ok('PUT /api/apps/a', `${failing} ${APP} from In select f('${variable('PHRASE')}') as x insert into X;`);
  await server.ok('POST /api/apps/a/streams/In', [{ n: 2 }]);
  await eventually(async () =>
    expect((await server.call('GET /api/apps/a/errors')).text).toContain(variable('PHRASE')),
  );
  replies.push(await server.call('GET /api/apps/a/errors'), await server.call('GET /api/apps/a/status'));
  const seen = replies.map(({ text }) => text).join() + server.log();
  for (const secret of ['horse', 'tr0ub4dor', server.token('deploy')]) expect(seen).not.toContain(secret);
  for (const line of server.log().trim().split('\n')) expect(JSON.parse(line)).toHaveProperty('level');
});

test('a sampled tail accounts for every event', async () => {
  await server.ok('PUT /api/apps/a', APP);
  const tail = await server.follow('/api/apps/a/streams/Out?sample=5');
  await server.ok(
    'POST /api/apps/a/streams/In',
    Array.from({ length: 1000 }, (_, n) => ({ n })),
  );
  const shown = () => tail.text.match(/^data: {"n"/gm)?.length ?? 0;
  const missed = () => [...tail.text.matchAll(/"count":(\d+)/g)].reduce((sum, [, count]) => sum + Number(count), 0);
  await eventually(() => expect(shown() + missed()).toBe(1000));
  expect(missed()).toBeGreaterThan(shown());
  tail.response.destroy();
});

test('a second server, or a careless address, is refused', async () => {
  expect((await shop.run(['serve', '--port', '0'])).stderr).toContain('is locked');
  expect(await shop.run(['serve', '--host', '0.0.0.0'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--tls-cert'),
  });
  shop.write('later/millrace.json', '{"format":2}');
  expect((await shop.run(['serve', '--port', '0', '--data', 'later'])).stderr).toContain('Upgrade Millrace');
});
