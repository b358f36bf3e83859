import { expect, test } from 'vitest';
import { project } from '../cli/millrace.js';

const LOOPS = `import { aggregate, mapReduce, scalar, table } from 'millrace/sdk';
const params = { n: 'int' };
const spinAt77 = (n) => { while (n === 77); return n; };
export const one = scalar({ name: 'one', params, returns: 'int', examples: [{ args: [77], result: 1 }], call: spinAt77 });
export const rows = table({
  name: 'rows', params, columns: { n: 'int' }, examples: [{ args: [77], result: [] }], process: (_, n) => spinAt77(n),
});
export const all = aggregate({
  name: 'all', params, returns: 'int', init: () => ({}), add() {}, remove: () => spinAt77(77), result: () => 0,
});
export const job = mapReduce({
  name: 'job', input: params, output: params, examples: [{ input: [{ n: 77 }], output: [] }], mapper: (_, { n }) => spinAt77(n),
});`;

const APP_TEST = `text: define stream S (n int); from S select one(n) as n insert into Out;
tests: [{ name: loops, steps: [{ send: { S: [{ n: 77 }] } }] }]`;

const SETUP = `import { scalar } from 'millrace/sdk';
export const slow = scalar({ name: 'slow', returns: 'int', examples: [{ args: [], result: 1 }], setup() { for (;;); } });`;

test('millrace test stops and names an endless loop in an example, a law, a job, an app test or a setup', async () => {
  const [loops, setup] = await Promise.all([
    project({ 'functions/loops.ts': LOOPS, 'a.test.yaml': APP_TEST }).run('test'),
    project({ 'functions/slow.ts': SETUP }).run('test'),
  ]);
  expect([loops.code, setup.code]).toEqual([1, 1]);
  expect(loops.stdout.match(/endless loop/g)).toHaveLength(5);
  expect(loops.stdout).toMatch(/remove over \(1\).*one\(77\).*rows\(77\).*a\.test\.yaml:2/s);
  expect(setup.stdout).toMatch(/slow.*stopped after 10000 ms/s);
});
