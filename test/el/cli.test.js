import { expect, test } from 'vitest';
import { project } from '../cli/millrace.js';

const DNS = {
  'functions/dns.ts': `/** True for an address in 10.0.0.0/8. */
export function isPrivate(address: string): boolean {
  if (address === '') throw new Error('no address');
  return address.startsWith('10.');
}`,
};

test("eval calls the project's functions, and prints JSON", async () => {
  const { run } = project(DNS);
  const call = 'eval ${dns:isPrivate(record:value("/ip"))}';
  expect(await run(`${call} --record {"ip":"10.1.2.3"}`)).toEqual({ code: 0, stdout: 'true\n', stderr: '' });
  const failed = await run(call);
  expect(failed).toMatchObject({ code: 1, stdout: '' });
  expect(failed.stderr).toMatch(/dns:isPrivate: no address.*\^\^\^.*dns\.ts:3/s);
});

test('eval takes parameters and attributes, and keeps longs exact', async () => {
  const result = await project({}).run(
    'eval ${record:value("/n")+A+record:attribute("b")} -r {"n":9007199254740993} --set A=1 -a b=1',
  );
  expect(result.stdout).toBe('9007199254740995\n');
});

test.each([
  ['eval ${1+}', 'Expected a value'],
  ['eval ${1} --record {n:1}', '--record takes JSON'],
])('%s is a wrong call', async (line, message) => {
  expect(await project({}).run(line)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("functions lists each language's own", async () => {
  const { run } = project(DNS);
  const names = async (flags) => JSON.parse((await run(`functions --json ${flags}`)).stdout).map(({ name }) => name);
  expect(await names('--language el')).toEqual(expect.arrayContaining(['record:value', 'math:sqrt', 'dns:isPrivate']));
  expect(await names('--language sql md5')).toContain('md5');
  expect((await run('functions record:exists')).stderr).toContain('Add --language el for record:exists');
});
