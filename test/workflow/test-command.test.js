import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonLines, project } from '../cli/millrace.js';

const SOUND = 'export function first(text: string): string {\n  return text.slice(0, 1).toUpperCase();\n}\n';
const CRASHING = SOUND.replace('.slice(0, 1)', '[0]');

test('a plain export is tested, and a crash names its line', async () => {
  const { run } = project({ 'functions/bad.ts': CRASHING, 'functions/good.ts': SOUND });
  const { code, stdout } = await run('test');
  expect(code).toBe(1);
  expect(stdout).toMatch(/✗ scalar bad:first.*bad:first\(""\): Cannot read .*\(functions\/bad\.ts:2:\d+\)/s);
  expect(stdout).toContain('2 tests: 1 passed, 1 failed');
  expect((await run('test good')).code).toBe(0);
  expect(await run('test other')).toMatchObject({ code: 2, stderr: expect.stringContaining('matches "other"') });
});

test("a name for another's code is not called with made-up values", async () => {
  const names = 'names:\n  base: { module: "node:path", export: basename, signature: string->string }\n';
  const { run } = project({ 'functions/good.ts': SOUND, 'millrace.yaml': `${names}aliases:\n  MyAbs: Math.abs\n` });
  expect((await run('test')).stdout).toContain('1 test: 1 passed');
});

test.each([
  [
    'good:first --columns name',
    [
      { name: 'ann', result: 'A' },
      { name: 'bob', result: 'B' },
    ],
  ],
  ['avg --columns unit-price', [{ result: 6 }]],
  ['max --columns unit-price:double', [{ result: 9.5 }]],
  [
    "default --columns note,'a,b'",
    [
      { note: null, result: 'a,b' },
      { note: 'x', result: 'x' },
    ],
  ],
  [
    'unique --columns name',
    [
      { name: 'ann', rowsInWindow: 1 },
      { name: 'bob', rowsInWindow: 2 },
    ],
  ],
])('--sample runs %s', async (call, rows) => {
  const { run } = project({ 'functions/good.ts': SOUND, 'in.csv': 'Name,Unit Price,note\nann,2.5,\nbob,9.5,x\n' });
  const { code, stdout, stderr } = await run(`test ${call} --sample in.csv`);
  expect({ code, stderr, rows: jsonLines(stdout) }).toEqual({ code: 0, stderr: '', rows });
});

test('--watch runs again after a change, and outlives a syntax error', async () => {
  const { start, path } = project({ 'functions/a.ts': CRASHING });
  const { until, child, result } = start('test --watch');
  await until('stdout', '1 failed');
  writeFileSync(path('functions/a.ts'), 'export function (');
  await until('stderr', 'functions/a.ts:1');
  writeFileSync(path('functions/a.ts'), SOUND);
  await until('stdout', '1 passed');
  child.kill('SIGINT');
  expect((await result).code).toBe(0);
});
