import { expect, test } from 'vitest';
import { project } from '../cli/millrace.js';

const LOOPS = `import { aggregate, scalar, table } from 'millrace/sdk';
const params = { n: 'int' };
const spinAt77 = (n) => { while (n === 77); return n; };
export const one = scalar({ name: 'one', params, returns: 'int', examples: [{ args: [77], result: 1 }], call: spinAt77 });
export const rows = table({
  name: 'rows', params, columns: { n: 'int' }, examples: [{ args: [77], result: [] }], process: (_, n) => spinAt77(n),
});
export const all = aggregate({
  name: 'all', params, returns: 'int', init: () => ({}), add() {}, remove: () => spinAt77(77), result: () => 0,
});`;

const APP_TEST = `text: define stream S (n int); from S select one(n) as n insert into Out;
tests: [{ name: loops, steps: [{ send: { S: [{ n: 77 }] } }] }]`;

test('millrace test stops and names an endless loop in an example, a law or an app test', async () => {
  const { code, stdout } = await project({ 'functions/loops.ts': LOOPS, 'a.test.yaml': APP_TEST }).run('test');
  expect(code).toBe(1);
  expect(stdout.match(/endless loop/g)).toHaveLength(4);
  expect(stdout).toMatch(/remove over \(1\).*one\(77\).*rows\(77\).*a\.test\.yaml:2/s);
});
