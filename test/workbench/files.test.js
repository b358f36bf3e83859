import { chmodSync, existsSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, workspace } from '../server/support.js';
import { studioOn } from './support.js';

const studio = studioOn({
  'a.siddhi': 'define stream S (a int);',
  'flow.yaml': 'stages:\n  - keep: /a\n',
  'compose.yaml': 'services: {}\n',
  'rows.json': '[{"stages": []}]',
  'windows.sql': '\ufeffSELECT 1;\r\nSELECT 2;\r\n',
  'latin.csv': Buffer.from('caf\xe9', 'latin1'),
  '.env': 'SECRET=1',
  'server.key': 'key',
  'node_modules/x/index.js': '',
  '../outside/secret.txt': 'outside',
});
const { project, ok, call, refusal } = studio;
const read = (path) => ok(`GET file?path=${encodeURIComponent(path)}`);

test('lists the files that are not private, each with its language', async () => {
  const { name, files } = await ok('GET files');
  expect(name).toBe('shop');
  expect(Object.fromEntries(files.map(({ path, language }) => [path, language]))).toEqual({
    'a.siddhi': 'siddhiql',
    'compose.yaml': 'text',
    'flow.yaml': 'pipeline',
    'latin.csv': 'data',
    'rows.json': 'data',
    'windows.sql': 'sql',
  });
});

test('never saves over a file that changed, or creates over one that exists', async () => {
  const first = await ok('PUT file', { path: 'new/b.siddhi', text: 'one', version: null });
  expect(await refusal('PUT file', { path: 'new/b.siddhi', text: 'x', version: null })).toMatchObject({
    code: 'conflict',
  });
  const second = await ok('PUT file', { ...first, text: 'two' });
  expect(await read('new/b.siddhi')).toEqual(second);
  project.write('new/b.siddhi', 'theirs');
  expect((await call('PUT file', { ...second, text: 'mine' })).status).toBe(409);
  expect(readFileSync(project.path('new/b.siddhi'), 'utf8')).toBe('theirs');
});

test('a save keeps the mark, the line ends and the permissions of a file', async () => {
  chmodSync(project.path('windows.sql'), 0o600);
  await ok('PUT file', { ...(await read('windows.sql')), text: 'SELECT 3;\n' });
  expect(readFileSync(project.path('windows.sql'), 'utf8')).toBe('\ufeffSELECT 3;\r\n');
  expect(statSync(project.path('windows.sql')).mode & 0o777).toBe(0o600);
  expect((await refusal('GET file?path=latin.csv')).message).toBe('latin.csv is not UTF-8 text');
});

test('no path and no link reaches what is private or outside the project', async () => {
  symlinkSync(project.path('../outside'), project.path('out'));
  symlinkSync(project.path('.millrace/tokens/deploy'), project.path('link.txt'));
  symlinkSync(project.path('../outside/none.txt'), project.path('dangling.txt'));
  const paths = [
    '../outside/secret.txt',
    project.path('a.siddhi'),
    'out/secret.txt',
    'out/new.txt',
    'link.txt',
    'dangling.txt',
  ];
  for (const path of [...paths, '.env', '.millrace/tokens/deploy', 'server.key', 'node_modules/x/index.js', '']) {
    expect((await call(`GET file?path=${encodeURIComponent(path)}`)).status, path).toBe(404);
    expect((await call('PUT file', { path, text: 'x', version: null })).status, path).toBe(404);
  }
  expect(existsSync(project.path('../outside/new.txt'))).toBe(false);
  expect((await ok('GET files')).files.filter(({ path }) => /^(out|link|dangling)/.test(path))).toEqual([]);
});

test('only a token that may deploy writes files or runs code', async () => {
  const { paths } = await studio.server.ok('GET /api/openapi.json');
  const allowed = [];
  for (const [path, methods] of Object.entries(paths).filter(([each]) => /^\/api\/studio\/(?!changes)/.test(each))) {
    for (const route of Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`)) {
      expect((await studio.server.call(route, undefined, { as: null })).status).toBe(401);
      if ((await studio.server.call(route, undefined, { as: 'read' })).status !== 403) allowed.push(route);
    }
  }
  expect(allowed.sort()).toEqual(
    ['deployed', 'examples', 'file', 'files', 'kinds'].map((name) => `GET /api/studio/${name}`),
  );
  expect((await studio.server.call('POST /api/sql?project=true', 'SELECT 1', { as: 'read' })).status).toBe(403);
});

test('the feed tells of files in new folders, and whether functions may have changed', async () => {
  let heard = '';
  const request = studio.server.open('GET /api/studio/changes', undefined, { as: 'read' });
  request.on('response', (response) =>
    response
      .on('error', () => {})
      .on('data', (chunk) => {
        heard += chunk;
      }),
  );
  await eventually(() => expect(heard).toContain('"paths":[]'));
  project.write('deep/er/c.siddhi', '');
  await eventually(() => expect(heard).toContain('{"paths":["deep/er/c.siddhi"],"functions":false}'));
  project.write('functions/f.ts', '');
  await eventually(() => expect(heard).toContain('{"paths":["functions/f.ts"],"functions":true}'));
  request.destroy();
});

test('millrace studio prints a link whose token works, serves the page, and hides its data folder', async () => {
  const other = workspace({ 'a.siddhi': '' });
  try {
    const running = other.start(['studio', '--port', '0', '--data', 'kept']);
    await eventually(() => expect(running.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=\S+\n$/));
    const link = new URL(running.stdout);
    const headers = { authorization: `Bearer ${new URLSearchParams(link.hash.slice(1)).get('token')}` };
    const listing = await (await fetch(new URL('/api/studio/files', link), { headers })).json();
    expect(listing.files.map(({ path }) => path)).toEqual(['a.siddhi']);
    expect((await fetch(new URL('/api/studio/file?path=kept/millrace.json', link), { headers })).status).toBe(404);
    const page = await fetch(link);
    expect(page.headers.get('content-security-policy')).toContain("default-src 'self'");
    const [, script] = /src="([^"]+)"/.exec(await page.text());
    expect((await fetch(new URL(script, link))).headers.get('content-type')).toContain('javascript');
    expect((await fetch(new URL('/..%2fcli/main.js', link))).status).toBe(404);
    running.child.kill('SIGINT');
    expect(await running.exit).toBe(0);
  } finally {
    await other.close();
  }
});
