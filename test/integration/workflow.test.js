import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { typeErrors } from '../workflow/typecheck.js';
import { packedTarball, run } from './npm.js';

let scratch;
let millrace;

beforeAll(async () => {
  scratch = mkdtempSync(join(tmpdir(), 'millrace-workflow-'));
  const tools = join(scratch, 'tools');
  mkdirSync(tools);
  writeFileSync(join(tools, 'package.json'), '{ "private": true }');
  await run(tools, 'npm', 'install', await packedTarball(scratch));
  millrace = join(tools, 'node_modules', '.bin', 'millrace');
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test('from the tarball: init, new, test, pack, and a call from a second project', async () => {
  const [first, second] = [join(scratch, 'first project'), join(scratch, 'second')];
  await run(scratch, millrace, 'init', first);
  await run(first, 'npx', 'millrace', 'new', 'aggregate', 'stats:rows', '--signature', 'string->long');
  expect(await run(first, 'npm', 'test')).toContain('3 passed, 0 failed');
  expect(typeErrors(first)).toBe('');
  await run(first, 'npx', 'millrace', 'pack', '--out', 'first.millrace');

  await run(scratch, millrace, 'init', second);
  rmSync(join(second, 'functions'), { recursive: true });
  cpSync(join(first, 'first.millrace'), join(second, 'plugins', 'first.millrace'));
  rmSync(first, { recursive: true });
  const query = 'from Trades select stats:rows(symbol) as n, trade:fee(price, volume) as fee insert into Out;';
  writeFileSync(join(second, 'q.siddhi'), `define stream Trades (symbol string, price double, volume long);${query}`);
  const output = await run(second, 'npx', 'millrace', 'run', 'q.siddhi', '--input', 'data/trades.csv');
  expect(JSON.parse(output.trim().split('\n').at(-1))).toEqual({ n: 5, fee: 10 });
});

test('npm and npx never ask a registry for millrace, even in a fresh clone', async () => {
  const asked = [];
  const registry = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(404).end();
  });
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => registry.close());
  const folder = join(scratch, 'millrace');
  const flags = [`--registry=http://127.0.0.1:${registry.address().port}`, `--cache=${join(scratch, 'cache')}`];
  const npm = (command, ...args) => run(folder, command, ...flags, '--no-audit', '--no-update-notifier', ...args);
  await run(scratch, millrace, 'init', folder);

  await npm('npm', 'install');
  expect(await npm('npx', 'millrace', 'test')).toContain('2 passed');
  rmSync(join(folder, 'node_modules'), { recursive: true });
  expect(await npm('npx', 'millrace', 'test')).toContain('2 passed');
  await npm('npm', 'ci');
  expect(asked).toEqual([]);
});

test('millrace/testing works from node:test in a new project', async () => {
  const folder = join(scratch, 'with-node-test');
  await run(scratch, millrace, 'init', folder);
  const code = `import { test } from 'node:test';
    import { testProject } from 'millrace/testing';
    test('all', async () => console.log('reports:', (await testProject('.')).length));`;
  writeFileSync(join(folder, 'test', 'all.test.js'), code);
  expect(await run(folder, process.execPath, '--test', 'test/all.test.js')).toContain('reports: 2');
});
