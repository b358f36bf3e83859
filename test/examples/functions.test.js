import { cpSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { jsonLines, millrace, project } from '../cli/millrace.js';
import { typeErrors } from '../workflow/typecheck.js';

/** Follows an example's README in a copy of it, and gives the rows that its `run` prints. */
async function followReadme(name) {
  const { path, read } = project({});
  cpSync(fileURLToPath(new URL(`../../examples/${name}`, import.meta.url)), path(''), { recursive: true });
  let folder = '';
  let rows;
  for (const [, moveTo, command] of read('README.md').matchAll(/^(?:cd (.*)|npx millrace (.*))$/gm)) {
    if (moveTo) folder += `/${moveTo}`;
    if (!command) continue;
    const { code, stdout, stderr } = await millrace(path(folder), command);
    expect(code, stdout + stderr).toBe(0);
    if (command.startsWith('run')) rows = jsonLines(stdout).map(Object.values);
  }
  return rows;
}

test('text-functions', async () => {
  expect(await followReadme('text-functions')).toEqual([
    ['IBM', 'ibm', 1.5, 1],
    ['IBM', 'ibm', 2, 2],
    ['DELL', 'dell', 0.25, 2],
    ['DELL', 'dell', 3, 1],
  ]);
});

test('five-kinds', async () => {
  expect(await followReadme('five-kinds')).toEqual([
    ['IBM', 2, 41, 3],
    ['DELL', 1, 40, 2],
  ]);
});

test('my-sum', async () => {
  expect(await followReadme('my-sum')).toEqual([
    ['north', 30, 3000],
    ['south', 2.5, 250],
  ]);
});

test("the examples' functions type-check", () => {
  expect(typeErrors(fileURLToPath(new URL('.', import.meta.url)))).toBe('');
});
