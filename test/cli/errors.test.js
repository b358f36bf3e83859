import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FILTER, jsonLines, project } from './millrace.js';

const HALVES = {
  'functions/my.ts': `export function half(v: number): number {
  if (v === 2) throw new Error('no halves of two');
  return v / 2;
}`,
  'app.siddhi': "define stream S (v double);\n@info(name='halves') from S select my:half(v) as r insert into Out;",
};

test('bad rows and failing functions are reported with their lines, and the rest goes on', async () => {
  const { code, stdout, stderr } = await project({ ...HALVES, 'in.csv': 'v\n1\n2\nn/a\n4\n' }).run(
    'run app.siddhi -i in.csv',
  );
  expect([code, stdout]).toEqual([1, '{"r":0.5}\n{"r":2}\n']);
  expect(stderr.split('\n')).toEqual([
    expect.stringMatching(/^error: in\.csv:3: .*no halves of two$/),
    '  in my:half, query halves, app.siddhi:2:36',
    '  at functions/my.ts:2:22',
    "    2 | if (v === 2) throw new Error('no halves of two');",
    '  input: {"v":2}',
    'error: in.csv:4: v: expected double, got "n/a"',
    '  input: "n/a"',
    '2 error records',
    '',
  ]);
});

test('--errors gets every record', async () => {
  const { run, read } = project(HALVES);
  const { code, stderr } = await run('run app.siddhi --errors bad.jsonl', `v\n${'2\n'.repeat(50)}`);
  const records = jsonLines(read('bad.jsonl'));
  expect([code, records.length, stderr.match(/^error:/gm).length]).toEqual([1, 50, 10]);
  expect(records.at(-1)).toMatchObject({
    line: 51,
    function: 'my:half',
    source: 'functions/my.ts:2:22',
    input: { v: 2 },
  });
  expect(stderr).toContain('50 error records, written to bad.jsonl');
});

test('check passes a good app, and shows where a bad one is wrong', async () => {
  const { run } = project({ ...FILTER, 'bad.siddhi': FILTER['app.siddhi'].replace('[price', '[prise') });
  expect(await run('check app.siddhi')).toMatchObject({ code: 0, stdout: '' });
  expect(await run('check bad.siddhi')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^bad\.siddhi:2:13 .*\^{5}.*Did you mean "price"/s),
  });
});

test('a broken function file is a compile error', async () => {
  const result = await project({ ...HALVES, 'functions/my.ts': 'export function (' }).run('check app.siddhi');
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('functions/my.ts:1:') });
});

test("an error in a bundle names its author's line, whose text the bundle does not have", async () => {
  const { run, path } = project(HALVES);
  await run('pack --out plugins/my.millrace');
  rmSync(path('functions'), { recursive: true });
  const { stderr } = await run('run app.siddhi', 'v\n2\n');
  expect(stderr).toContain('  at plugins/my.millrace/functions/my.ts:2:22\n  input: {"v":2}');
});
