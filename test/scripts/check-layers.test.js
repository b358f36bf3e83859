import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';

const SCRIPT = fileURLToPath(new URL('../../scripts/check-layers.mjs', import.meta.url));

function checkLayers(files) {
  const root = mkdtempSync(join(tmpdir(), 'millrace-layers-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return spawnSync(process.execPath, [SCRIPT, root], { encoding: 'utf8' });
}

test('accepts imports from the same part, lower layers and other packages', () => {
  const { status, stdout } = checkLayers({
    'library/math/abs.ts': "import 'node:fs'; import '../shared.js'; import '../../sdk/index.js';",
    'index.ts': "export * from './testing/index.js';",
    'cli/main.ts': "import '../index.js'; import '../../package.json'; await import(process.argv[2]);",
  });
  expect(stdout).toContain('files read: 3, problems: 0');
  expect(status).toBe(0);
});

test.each([
  "import { compile } from '../engine/compile.js';",
  "import type { App } from '../engine/api.js';",
  "export type { App } from '../engine/api.js';",
  "export * from '../engine/api.js';",
  "const load = () => import('../engine/compile.js');",
  'const load = (name: string) => import(`../engine/${name}.js`);',
  "type App = import('../engine/api.js').App;",
])('refuses an import from a higher layer: %s', (statement) => {
  const { status, stderr } = checkLayers({ 'plan/query.ts': `// A plan.\n${statement}` });
  expect(stderr).toContain('query.ts:2: plan may not import engine');
  expect(status).toBe(1);
});

test.each([
  [{ 'library/a.ts': "import '../connectors/b.js';" }, 'library may not import connectors'],
  [{ 'connectors/a.ts': "import '../library/b.js';" }, 'connectors may not import library'],
  [{ 'engine/a.ts': "import 'millrace';" }, 'engine may not import index'],
  [{ 'index.ts': "import './cli/main.js';" }, 'index may not import cli'],
  [{ 'cli/a.ts': "import '../../bench/run.mjs';" }, 'cli may not import ..'],
  [{ 'utils/a.ts': '' }, 'utils is in no layer'],
  [{ 'sdk/a.ts': 'import {' }, 'a.ts: Expected'],
  [{}, 'holds no source files'],
])('refuses %j', (files, message) => {
  const { status, stderr } = checkLayers(files);
  expect(stderr).toContain(message);
  expect(status).toBe(1);
});
