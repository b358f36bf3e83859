import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../../dist/server/http/listen.js';
import { DEFAULT_LIMITS } from '../../dist/server/limits.js';
import { eventually, isRunning, scaleBy, TOTALS, workspace } from '../server/support.js';

function shopWith(files) {
  const shop = workspace(files);
  onTestFinished(() => shop.close());
  return shop;
}

async function scaledBy(server, app, n) {
  await server.ok(`POST /api/apps/${app}/streams/In`, [{ n }]);
  return (await server.ok(`POST /api/apps/${app}/query`, `from Seen on n == ${n} select scaled`))[0].scaled / n;
}

/** Its fourth setup is that of the second app's handover: both have been tried, and the first has changed over. */
const troubled = (factor, trouble) => `import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { scalar } from 'millrace/sdk';
export default scalar({
  name: 'scale', params: { n: 'double' }, returns: 'double',
  async setup() {
    appendFileSync('setups-${factor}', '.');
    if (readFileSync('setups-${factor}').length >= 4) { ${trouble} }
  },
  call: (n) => n * ${factor},
});`;

test('a bundle reaches all of its apps or none, through a failure and through a crash', async () => {
  const shop = shopWith({ 'functions/scale.ts': scaleBy(2) });
  let server = await shop.serve();
  for (const app of ['a', 'b']) await server.ok(`PUT /api/apps/${app}`, TOTALS);
  const factors = async (n) => [
    await scaledBy(server, 'a', n),
    await scaledBy(server, 'b', n),
    (await server.ok('POST /api/sql', 'SELECT scale(1) AS f'))[0].f,
  ];

  shop.write('functions/scale.ts', troubled(3, "throw new Error('not today');"));
  expect(await shop.run(['deploy'])).toMatchObject({ code: 1, stderr: expect.stringContaining('not today') });
  expect(await factors(1)).toEqual([2, 2, 2]);

  shop.write('functions/scale.ts', troubled(4, "while (!existsSync('go')) await setTimeout(20);"));
  const deploying = shop.run(['deploy']);
  await eventually(() => expect(readFileSync(shop.path('setups-4'), 'utf8')).toBe('....'));
  await server.stop('SIGKILL');
  expect(await deploying).toMatchObject({ code: 1, stderr: expect.stringContaining('no answer') });
  const restarting = shop.serve();
  await eventually(() => expect(readFileSync(shop.path('setups-4'), 'utf8')).toBe('.....'));
  expect((await fetch(`${shop.newestUrl()}/healthz`)).status).toBe(503);
  shop.write('go', '');
  server = await restarting;
  expect(await factors(2)).toEqual([4, 4, 4]);
  expect(await server.ok('POST /api/apps/b/query', 'from Seen select n')).toEqual([{ n: 1 }, { n: 2 }]);
});

test('a dropped bundle is taken once it is whole, and a restart does not undo a rollback', async () => {
  const shop = shopWith();
  const packed = [];
  for (const factor of [2, 3]) {
    shop.write('functions/scale.ts', scaleBy(factor));
    await shop.run(['pack']);
    packed.push(readFileSync(shop.path('shop.millrace')));
  }
  let server = await shop.serve();
  const factor = async () => (await server.call('POST /api/sql', 'SELECT scale(1) AS f')).body[0]?.f;
  expect(await factor(), "the project's own, which gives way").toBe(3);
  const file = '.millrace/plugins/geo.millrace';
  shop.write(file, packed[0].subarray(0, 500));
  await eventually(() => expect(server.log()).toContain('damaged'));
  appendFileSync(shop.path(file), packed[0].subarray(500));
  await eventually(async () => expect(await factor()).toBe(2));
  shop.write(file, packed[1]);
  await eventually(async () => expect(await factor()).toBe(3));
  await server.ok('POST /api/bundles/geo/rollback');
  await server.stop();
  server = await shop.serve();
  expect(await factor()).toBe(2);
  await server.ok('POST /api/bundles/geo/rollback');
  rmSync(shop.path(file));
  await eventually(async () => expect(await server.ok('GET /api/bundles')).toEqual([]));
});

test('a function that loops or crashes costs only its own query', async () => {
  const shop = shopWith({
    'functions/bad.ts': `import { writeFileSync } from 'node:fs';
      export function spin(file: string): number { writeFileSync(file, String(process.pid)); for (;;); }
      export function quit(): number { return process.exit(3); }`,
  });
  const server = await shop.serve(['--sql-queries', '2']);
  const spin = async (name) => {
    const request = server.open('POST /api/sql', `SELECT bad:spin('${name}')`);
    const pid = () => Number(readFileSync(shop.path(`.millrace/tables/${name}`), 'utf8'));
    await eventually(() => expect(pid()).toBeGreaterThan(0));
    return { request, pid: pid() };
  };
  const first = await spin('first');
  expect((await server.call('POST /api/sql', 'SELECT bad:quit()')).body.error.message).toContain('exit code 3');
  const second = await spin('second');
  const waiting = server.ok('POST /api/sql', 'SELECT 1 AS a');
  await eventually(async () => expect(await server.ok('GET /metrics')).toContain('millrace_sql_queries 3'));
  first.request.destroy();
  expect(await waiting).toEqual([{ a: 1 }]);
  await eventually(() => expect(isRunning(first.pid)).toBe(false));
  await server.stop('SIGKILL');
  await eventually(() => expect(isRunning(second.pid)).toBe(false));
});

test('SQL over TLS prints what it prints locally', async () => {
  const shop = shopWith();
  const certificate =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -days 1';
  const subject = '-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', `${certificate} ${subject}`.split(' '), { cwd: shop.path('.'), stdio: 'ignore' });
  const env = { MILLRACE_TOKEN: 'given-by-the-operator' };
  const { url } = await shop.serve(['--tls-cert', 'cert.pem', '--tls-key', 'key.pem'], env);
  expect(existsSync(shop.path('.millrace/tokens/deploy'))).toBe(false);
  expect((await shop.run(['list'], env)).stderr).toContain('NODE_EXTRA_CA_CERTS');

  const script = `CREATE TABLE t AS SELECT 9007199254740993 AS l, CAST(1.5 AS DECIMAL(30,2)) AS d, 0.1 + 0.2 AS x, '' AS s;
    SELECT *, DATE '2020-01-02' AS day, TIMESTAMP '2020-01-02 03:04:05' AS ts, array(1e0 / 3, NULL) AS a, NULL AS z,
      map('k', 1) AS m, named_struct('b', true) AS o, CAST('é' AS BINARY) AS y, CAST(0.1 AS FLOAT) AS f FROM t;
    SELECT l FROM t WHERE false; EXPLAIN SELECT 1; DROP TABLE t; SELECT nothing`;
  const local = await shop.run(['sql', script, '-f', 'csv']);
  expect(local.stdout).toContain('9007199254740993,1.50');
  const trusting = { ...env, NODE_EXTRA_CA_CERTS: shop.path('cert.pem') };
  expect(await shop.run(['sql', script, '-f', 'csv', '--server', url], trusting)).toEqual(local);
});

test('a stalled reader is cut off, and SIGTERM ends tails and keeps state', async () => {
  const shop = shopWith({ '.millrace/tables/wide.csv': `s\n${`${'x'.repeat(1000)}\n`.repeat(3000)}` });
  let server = await shop.serve(['--reader-timeout', '2s']);
  await server.ok('PUT /api/apps/a', TOTALS.replace('scale(n)', 'n'));
  const tail = shop.start(['tail', 'a', 'Totals']);
  await eventually(() => expect(tail.stderr).toContain('Following'));

  const [stalled] = await once(server.open('POST /api/sql', "SELECT a.s FROM 'wide.csv' a, 'wide.csv' b"), 'response');
  stalled.on('error', () => {});
  await eventually(async () => expect(await server.ok('GET /metrics')).toContain('millrace_sql_queries 0'));

  await server.ok('POST /api/apps/a/streams/In', [{ n: 5 }]);
  await eventually(() => expect(tail.stdout).toBe('{"total":5}\n'));
  expect(await server.stop()).toBe(0);
  await tail.exit;
  expect(tail.stderr).toContain('The server is stopping');

  cpSync(shop.path('.millrace'), shop.path('restored'), { recursive: true });
  server = await shop.serve(['--data', 'restored']);
  expect(await server.ok('POST /api/apps/a/query', 'from Seen select n')).toEqual([{ n: 5 }]);
});

test('connections beyond the limit are closed at once, and one whose headers trickle in is cut off', async () => {
  const limits = { ...DEFAULT_LIMITS, connections: 2, headersTime: 1000 };
  const listener = await listen({ host: '127.0.0.1', port: 0 }, limits, (_, response) => response.end('served'));
  onTestFinished(() => listener.close());
  async function client(start) {
    const socket = connect(new URL(listener.url).port, '127.0.0.1').on('error', () => {});
    let reply = '';
    socket.on('data', (chunk) => (reply += chunk));
    const heard = new Promise((resolve) => socket.on('close', () => resolve(reply)));
    await once(socket, 'connect');
    socket.write(start);
    return { socket, heard };
  }
  const whole = 'GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n';
  const [silent, slow, third] = [await client(''), await client('GET / HTTP/1.1\r\nX: '), await client(whole)];
  const trickle = setInterval(() => slow.socket.write('x'), 100);
  onTestFinished(() => clearInterval(trickle));
  expect(await third.heard).toBe('');
  for (const { heard } of [silent, slow]) expect(await heard).toMatch(/^HTTP\/1.1 408/);
  await eventually(async () => expect(await (await client(whole)).heard).toMatch(/served$/));
});

test("a full disk under the server's own files refuses a deploy, and changes nothing", async () => {
  const shop = shopWith({ 'functions/scale.ts': scaleBy(2) });
  let server = await shop.serve();
  await server.ok('PUT /api/apps/a', TOTALS);
  // prlimit is part of util-linux. The app's process, which has started already, keeps its own limit.
  const limitFiles = (bytes) => execFileSync('prlimit', ['--pid', String(server.pid), `--fsize=${bytes}:`]);
  shop.write('functions/scale.ts', scaleBy(3));
  await shop.run(['pack']);
  // The server packs its project again at each start.
  shop.write('functions/scale.ts', scaleBy(2));
  const upload = () => server.call('PUT /api/bundles/shop', readFileSync(shop.path('shop.millrace')));
  limitFiles(100);
  expect(await upload()).toMatchObject({ status: 507, body: { error: { code: 'storage' } } });
  limitFiles('unlimited');
  // Now the bundle's file is written, and the index is not.
  const obstacle = shop.path('.millrace/bundles/index.json.part');
  await eventually(() => expect(readdirSync(shop.path('.millrace/bundles'))).toHaveLength(2));
  symlinkSync('/dev/full', obstacle);
  expect(await upload()).toMatchObject({ status: 507, text: expect.stringMatching(/no space/i) });
  expect(await scaledBy(server, 'a', 1)).toBe(2);

  await server.stop('SIGKILL');
  server = await shop.serve();
  expect(await scaledBy(server, 'a', 2)).toBe(2);
  expect((await upload()).body.version).toBe(2);
  expect(await scaledBy(server, 'a', 3)).toBe(3);
});
