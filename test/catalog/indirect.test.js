import { readFileSync } from 'node:fs';
import { compile } from 'millrace';
import { describe, expect, test } from 'vitest';
import { COUNT_MATCHES, fixture, folderWith, load, millrace } from './support.js';

const FILES = {
  'functions/net/dns.ts': "export const isPrivate = (address: string): boolean => address.startsWith('10.');",
  'functions/Counter.ts': COUNT_MATCHES,
  'functions/all.ts': `import { window } from 'millrace/sdk';
    export const rows = window({ name: 'everything', onRow: (ctx, row) => ctx.keep(row) });`,
  'lib/hidden.ts': 'export const secret = (): number => 1;',
  'plugins/old.millrace': readFileSync(fixture('version-1.millrace')),
  'millrace.yaml': `
aliases:
  MyAbs: Math.abs
allow:
  - node:querystring
  - module: node:path
    exports:
      basename: string->string`,
};

const appText = (expression) => `define stream In (s string, i int, l long, f float, d double);
from In select ${expression} as value insert into Out;`;

const ROW = { s: '10.0.0.1', i: -7, l: -(2n ** 62n), f: -2.5, d: -2.5 };

/** The type of an expression and its value for each row. An error record stands as its message. */
async function evaluate(expression, { catalog, rows = [ROW] } = {}) {
  const app = await compile(appText(expression), { catalog });
  const values = [];
  app.on('Out', ({ value }) => values.push(value));
  app.onError(({ message }) => values.push(new Error(message)));
  await app.start();
  for (const row of rows) app.input('In').send(row);
  await app.stop();
  return [app.schema('Out')[0].type, ...values];
}

describe('calljs', () => {
  test.each([
    ["calljs('net/dns', 'isPrivate', s)", 'bool', true],
    ["calljs('./functions/net/dns.ts', 'isPrivate', s)", 'bool', true],
    ["calljs('dns', 'isPrivate', s)", 'bool', true],
    ["calljs('old', 'double', d)", 'double', -5],
    ["calljs('node:path', 'basename', 'a/b')", 'string', 'b'],
    ["calljs('node:querystring', 'escape', 'a b')", 'object', 'a%20b'],
    ['MyAbs(i)', 'int', 7],
  ])('%s', async (expression, ...expected) => {
    expect(await evaluate(expression, await load(FILES))).toEqual(expected);
  });

  test.each([
    "calljs('Counter', s, 'a')",
    "calljs('Counter', 'a', s)",
    "calljs('Counter', 'countMatches', s, 'a')",
    "calljava('com.example.Counter', s, 'a')",
  ])('%s is an aggregate', async (expression) => {
    const rows = ['a', 'b', 'a'].map((s) => ({ s }));
    expect(await evaluate(expression, { ...(await load(FILES)), rows })).toEqual(['int', 1, 1, 2]);
  });

  test('compiles to the code of a direct call, as does an alias', async () => {
    const { catalog } = await load(FILES);
    const codeOf = async (expression) => (await compile(appText(expression), { catalog })).code.replace(/\/\/.*/g, '');
    const direct = await codeOf('old:double(d)');
    expect(await codeOf("calljs('old', 'double', d)")).toBe(direct);
    expect((await codeOf('Twice(d)')).replaceAll('Twice', 'old_double')).toBe(direct);
  });

  test.each([
    ["calljs('node:os', 'hostname')", /"node:os" is not a module of this project.*"allow:"/s],
    ["calljs('./lib/hidden.ts', 'secret')", /is not a module of this project/],
    ["calljs('node:path', 'dirname', s)", /has no function "dirname" that a query may call/],
    ["calljs('node:querystring', 'constructor', s)", /has no function "constructor"/],
    ["calljs('net/dns', 'isPrivat', s)", /Did you mean "isPrivate"/],
    ["calljs('net/dns', s)", /does not stand for one aggregate/],
    ["calljs(s, 'isPrivate', s)", /must be the name of a module, in quotes/],
    ["calljs('all', 'rows')", /neither a scalar nor an aggregate.*everything/s],
    ['calljs()', /must be the name of a module, in quotes/],
    ["calljs('net/dns', 'isPrivate', i)", /must be a string, not an int/],
    ["calljava('java.lang.System', 'nanoTime')", /Of Java's own classes there are Math, String/],
    ["calljava('com.example.Text', 'toUpper', s)", /Port the class to functions\/Text.ts/],
  ])('%s does not compile', async (expression, message) => {
    await expect(evaluate(expression, await load(FILES))).rejects.toThrow(message);
  });
});

describe('calljava', () => {
  const java = (call) => call.replace(/^(\w+)\.(\w+)\(/, "calljava('java.lang.$1', '$2', ");

  test.each([
    ['Math.abs(i)', 'int', 7],
    ['Math.abs(l)', 'long', 2n ** 62n],
    ['Math.abs(f)', 'float', 2.5],
    ['Math.max(i, 1L)', 'long', 1],
    ['Math.min(i, d)', 'double', -7],
    ['Math.sqrt(16)', 'double', 4],
    ['Math.round(f)', 'int', -2],
    ['Math.round(4.0e18)', 'long', 4000000000000000000n],
    ['Math.rint(d)', 'double', -2],
    ['Math.floorDiv(i, 2)', 'int', -4],
    ['Math.floorMod(i, 2)', 'int', 1],
    ['String.valueOf(1.0e7)', 'string', '1.0E7'],
    ['String.valueOf(l)', 'string', '-4611686018427387904'],
    ["String.join('-', 'a', s)", 'string', 'a-10.0.0.1'],
    ["Integer.parseInt('-ff', 16)", 'int', -255],
    ['Integer.toHexString(i)', 'string', 'fffffff9'],
    ["Long.parseLong('9223372036854775807')", 'long', 2n ** 63n - 1n],
    ['Long.bitCount(l)', 'int', 2],
    ["Double.parseDouble(' 1.5e1d ')", 'double', 15],
    ['Double.compare(d, 0.0)', 'int', -1],
    ["Boolean.parseBoolean('TRUE')", 'bool', true],
    ["Character.isDigit('٣')", 'bool', true],
    ['Character.isWhitespace(160)', 'bool', false],
    ["Character.toUpperCase('ß')", 'string', 'ß'],
  ])('%s', async (call, ...expected) => {
    expect(await evaluate(java(call))).toEqual(expected);
  });

  test.each([
    ['Math.abs(i - 2147483641)', /2147483648/],
    ['Math.addExact(l, l + l)', /does not fit a long/],
    ['Math.floorDiv(i, 0)', /Division by zero/],
    ["Integer.parseInt('2147483648')", /2147483648/],
    ["Integer.parseInt('1 ')", /"1 " is not a whole number/],
    ['Double.parseDouble(s)', /"10.0.0.1" is not a number/],
    ['Character.isDigit(s)', /is not one character/],
  ])('%s is an error record', async (call, message) => {
    const [, error] = await evaluate(java(call));
    expect(error.message).toMatch(message);
  });
});

test('millrace run calls a bundle, and says when that is damaged', () => {
  const bundle = readFileSync(fixture('version-1.millrace'), 'latin1');
  const run = (bytes) => {
    const folder = folderWith({ 'plugins/old.millrace': bytes, 'app.siddhi': appText('old:greet(s)') });
    return millrace(folder, ['run', 'app.siddhi', '--input', '-'], '{"s":"Ada","i":1,"l":1,"f":1,"d":1}\n');
  };
  expect(run(bundle)).toMatchObject({ status: 0, stdout: '{"value":"Hello, Ada"}\n' });
  expect(run(bundle.replace('Hello', 'Hallo'))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('plugins/old.millrace is damaged: resources/greeting.txt'),
  });
});
