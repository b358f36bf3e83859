import { readFileSync } from 'node:fs';
import { compile } from 'millrace';
import { expect, test } from 'vitest';
import { FILTER, project } from './millrace.js';

test('--version and --help', async () => {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  const { run } = project({});
  expect(await run('--version')).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
  expect(await run('run --help')).toMatchObject({ code: 0, stdout: expect.stringContaining('--lateness') });
  expect(await run('')).toMatchObject({ code: 2, stderr: expect.stringContaining('Commands:') });
});

test('explain shows the plan, and on request the code', async () => {
  const { run } = project(FILTER);
  expect((await run('explain app.siddhi')).stdout).toMatch(/Trades.*price > 1.*Out/s);
  const { code } = await compile(FILTER['app.siddhi']);
  expect((await run('explain app.siddhi --code')).stdout.trim()).toBe(code.trim());
});
