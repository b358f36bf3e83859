import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CHECKOUT, copyOfCheckout, packedTarball, run } from './npm.js';

const CONSUMER = fileURLToPath(new URL('consumer', import.meta.url));
const TSC = join(CHECKOUT, 'node_modules', '.bin', 'tsc');
const FLIGHTS = ['run', 'flights.siddhi', '--input', 'flights.csv', '--time', 'date'];

let scratch;
beforeAll(() => {
  scratch = mkdtempSync(join(tmpdir(), 'millrace-install-'));
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

async function gitUrl() {
  const repository = await copyOfCheckout(scratch);
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  const git = (...args) => run(repository, 'git', ...settings.flatMap((setting) => ['-c', setting]), ...args);
  await git('init');
  await git('add', '.');
  await git('commit', '--message', 'Snapshot');
  return `git+${pathToFileURL(repository)}`;
}

describe.each([
  ['a tarball', () => packedTarball(scratch)],
  ['a git URL', gitUrl],
])('installed from %s', (_, makeSource) => {
  let project;

  beforeAll(async () => {
    project = mkdtempSync(join(scratch, 'project-'));
    cpSync(CONSUMER, project, { recursive: true });
    writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
    await run(project, 'npm', 'install', await makeSource(), '@types/node@20');
  });

  test('the command runs the flights example as it does in the checkout', async () => {
    const example = join(project, 'flights');
    cpSync(join(project, 'node_modules', 'millrace', 'examples', 'flights'), example, { recursive: true });
    const output = await run(example, join(project, 'node_modules', '.bin', 'millrace'), ...FLIGHTS);

    const main = join(CHECKOUT, 'dist', 'cli', 'main.js');
    const expected = await run(join(CHECKOUT, 'examples', 'flights'), process.execPath, main, ...FLIGHTS);
    expect(expected).not.toBe('');
    expect(output).toBe(expected);
  });

  test('test, sql and studio work on a new project', async () => {
    const millrace = join(project, 'node_modules', '.bin', 'millrace');
    const starter = join(project, 'starter');
    await run(project, millrace, 'init', starter);
    expect(await run(starter, millrace, 'test')).toContain(' 0 failed');
    expect(await run(starter, millrace, 'sql', 'SELECT trade:fee(100, 50) AS fee', '--format', 'csv')).toBe('fee\n5\n');

    const studio = spawn(millrace, ['studio', '--port', '0', '--no-open'], { cwd: starter });
    onTestFinished(() => studio.kill() && once(studio, 'close'));
    const link = new URL(String((await once(studio.stdout, 'data'))[0]));
    const page = await (await fetch(link)).text();
    expect((await fetch(new URL(/src="([^"]+)"/.exec(page)[1], link))).status).toBe(200);
    const headers = { authorization: `Bearer ${new URLSearchParams(link.hash.slice(1)).get('token')}` };
    expect(await (await fetch(new URL('/api/functions', link), { headers })).text()).toContain('trade:fee');
  });

  test('it takes under 60 MB of disk', async () => {
    const kibibytes = Number.parseInt(
      await run(project, 'du', '-sk', '--exclude=@types', '--exclude=undici-types', 'node_modules'),
      10,
    );
    expect(kibibytes * 1024).toBeLessThan(60e6);
  });

  test.each([
    [
      '@platformatic/kafka@1',
      "@sink(type='kafka', bootstrap.servers='127.0.0.1:1', topic='t') define stream S (n int);",
    ],
    ['mqtt@5', "@sink(type='mqtt', url='tcp://127.0.0.1:1', topic='t') define stream S (n int);"],
    ['pg@8', "@store(type='rdbms', jdbc.url='jdbc:postgresql://127.0.0.1:1/db') define table T (n int);"],
  ])('an app that needs %s says how to install it', async (name, text) => {
    const script = `const app = await (await import('millrace')).compile(${JSON.stringify(text)});
      await app.start().catch((error) => console.log(error.message));`;
    expect(await run(project, process.execPath, '--input-type=module', '--eval', script)).toContain(
      `run "npm install ${name}"`,
    );
  });

  test('a strict TypeScript program compiles against both entry points, and runs', async () => {
    await run(project, TSC);
    expect(JSON.parse(await run(project, process.execPath, 'main.js'))).toEqual({ symbol: 'ACME', fee: 5 });
  });
});

test('the lock file names no registry, so that it installs from any', () => {
  const { packages } = JSON.parse(readFileSync(join(CHECKOUT, 'package-lock.json'), 'utf8'));
  expect(Object.keys(packages).filter((name) => 'resolved' in packages[name])).toEqual([]);
});
