import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';

const typescript = path.dirname(createRequire(import.meta.url).resolve('typescript/package.json'));

test('every builder infers the types of its callbacks, and refuses wrong ones', () => {
  const args = [path.join(typescript, 'bin/tsc'), '--project', import.meta.dirname];
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});
