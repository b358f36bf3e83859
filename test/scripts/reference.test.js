import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const pathOf = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

test('the function reference is up to date, or else npm run reference makes it so', () => {
  const generated = execFileSync(process.execPath, [pathOf('scripts/reference.mjs')], { encoding: 'utf8' });
  expect(readFileSync(pathOf('docs/reference.md'), 'utf8')).toBe(generated);
});
