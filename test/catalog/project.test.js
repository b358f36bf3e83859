import { spawnSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { SourceMap } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Multiset } from 'millrace/sdk';
import { describe, expect, test } from 'vitest';
import { loadProject } from '../../dist/catalog/project.js';
import { userFrames } from '../../dist/catalog/stack.js';
import { addFiles, call, folderWith, load, refusal, scalarFile, signatures } from './support.js';

describe('finding functions', () => {
  test('loads each kind of source at any depth, but no tests, declarations or helpers', async () => {
    const project = await load({
      'functions/a.ts': scalarFile('a'),
      'functions/b.js': scalarFile('b'),
      'functions/deep/c.mts': scalarFile('c'),
      'functions/deep/er/d.mjs': scalarFile('d'),
      'functions/a.test.ts': 'throw 1',
      'functions/types.d.ts': 'not even code',
      'functions/_helper.ts': 'throw 1',
      'functions/notes.md': '',
    });
    expect(project.entries.map(({ name }) => name)).toEqual(['a', 'b', 'c', 'd']);
    expect(project.entries[2].origin).toEqual({ kind: 'module', file: 'functions/deep/c.mts', export: 'it' });
  });

  test('an array holds overloads, and a re-export is no second definition', async () => {
    const project = await load({
      'functions/index.ts': "export * from './size.js';",
      'functions/size.ts': `import { scalar } from 'millrace/sdk';
        export const size = ['string', 'bytes'].map((type) =>
          scalar({ name: 'size', params: { of: type }, returns: 'int', call: (of) => of.length }));
        export function twice(n: number): number { return 2 * n; }`,
    });
    expect(signatures(project)).toEqual([
      'size(of: string): int',
      'size(of: bytes): int',
      'size:twice(n: double): double',
    ]);
    expect(project.notices).toEqual([]);
  });

  test('takes extra files and folders, and says when one is missing', async () => {
    const extra = folderWith({ 'one.ts': scalarFile('one'), 'more/two.ts': scalarFile('two') });
    const functions = [path.join(extra, 'one.ts'), path.join(extra, 'more')];
    const { entries } = await loadProject(folderWith({}), { functions });
    expect(entries.map(({ name }) => name)).toEqual(['one', 'two']);
    await expect(loadProject(extra, { functions: ['absent.ts'] })).rejects.toThrow('absent.ts: no such file or folder');
  });

  test("the project's functions hide built-in ones, and leave the others", async () => {
    const project = await load({ 'functions/a.ts': scalarFile('coalesce', '7') });
    expect(call(project, 'coalesce', 1)).toBe(7);
    expect(project.catalog.find(['aggregate'], 'count')).not.toEqual([]);
  });

  test('writes nothing, and sees edits on the next load', async () => {
    const folder = folderWith({ 'functions/a.ts': scalarFile('a', '1') });
    expect(call(await loadProject(folder), 'a', 0)).toBe(1);
    addFiles(folder, { 'functions/a.ts': scalarFile('a', '2') });
    expect(call(await loadProject(folder), 'a', 0)).toBe(2);
    expect(readdirSync(folder, { recursive: true })).toEqual(['functions', path.join('functions', 'a.ts')]);
  });

  test('a project with no functions loads no compiler and no YAML parser', () => {
    const script = `
      await (await import('${new URL('../../dist/catalog/project.js', import.meta.url)}')).loadProject('.');
      const { createRequire } = await import('node:module');
      console.log(Object.keys(createRequire(process.cwd() + '/').cache).filter((file) => /esbuild|oxc|yaml/.test(file)));`;
    const options = { cwd: folderWith({}), encoding: 'utf8' };
    expect(spawnSync(process.execPath, ['--input-type=module', '-e', script], options).stdout).toBe('[]\n');
  });
});

describe('imports', () => {
  test('a shared module is loaded once, and the SDK is the running one', async () => {
    const counter = `import { state } from '../lib/state.js'; export const next = (): number => ++state.count;`;
    const project = await load({
      'lib/state.ts': 'export const state = { count: 0 };',
      'functions/a.ts': counter,
      'functions/b.ts': counter,
      'functions/c.ts': `import { Multiset } from 'millrace/sdk'; export const make = (): unknown => new Multiset();`,
    });
    expect([call(project, 'a:next'), call(project, 'b:next')]).toEqual([1, 2]);
    expect(call(project, 'c:make')).toBeInstanceOf(Multiset);
  });

  test('packages of both module systems load, and files still know where they lie', async () => {
    const project = await load({
      'node_modules/modern/package.json': '{ "type": "module", "exports": { "import": "./main.js" } }',
      'node_modules/modern/main.js': "export default 'esm';",
      'node_modules/classic/index.js': "exports.word = require('fs').readFileSync(__dirname + '/word.txt', 'utf8');",
      'node_modules/classic/word.txt': 'cjs',
      'functions/word.txt': 'own',
      'functions/a.ts': `import { readFileSync } from 'node:fs';
        import modern from 'modern';
        import { word } from 'classic';
        export const all = (): string => [modern, word, readFileSync(new URL('word.txt', import.meta.url))].join();`,
    });
    expect(call(project, 'a:all')).toBe('esm,cjs,own');
  });

  test('a native addon is left for Node to load', async () => {
    const project = await load({
      'node_modules/fast/binding.gyp': '{}',
      'node_modules/fast/index.js': "module.exports = require(['.', 'build.js'].join('/'));",
      'node_modules/fast/build.js': 'exports.answer = 42;',
      'functions/a.ts': "import { answer } from 'fast'; export const get = (): number => answer;",
    });
    expect(call(project, 'a:get')).toBe(42);
  });
});

describe('errors', () => {
  test('a syntax error has a code frame', async () => {
    expect(await refusal({ 'functions/a.ts': "// größe\nconst größe = 'ü' +;" })).toBe(
      ['functions/a.ts:2:20 error: Unexpected ";"', "  2 | const größe = 'ü' +;", '    |                    ^'].join(
        '\n',
      ),
    );
  });

  test.each([
    [
      'a bad type',
      scalarFile('a').replace("'int'", "'array<array<itn>>'"),
      /^functions\/a.ts:2:19 .*"itn" is not a type/,
    ],
    ['a throw', "type T = 1;\n\nthrow new Error('no key');", /^functions\/a.ts:3:7 error: no key\n {2}3 \| throw/],
    ['a throw of text', "throw 'no key';", /^Loading the functions failed: no key$/],
    ['a missing package', "import 'left-pad';", /^functions\/a.ts:1:8 .*"left-pad".*npm install/s],
    ['the engine', "import 'millrace';", /^functions\/a.ts:1:8 .*can import "millrace\/sdk"/],
    ['a top-level await', 'export const n = await 1;', /^functions\/a.ts:1:18 .*Await in "setup"/s],
  ])('%s is explained', async (_what, source, message) => {
    expect(await refusal({ 'functions/a.ts': source })).toMatch(message);
  });

  test('a function that is defined twice names both places', async () => {
    expect(await refusal({ 'functions/a.ts': scalarFile('f'), 'functions/b.ts': scalarFile('f') })).toMatch(
      /^functions\/b.ts:2:1 error: f is defined twice: as it in functions\/a.ts and as it in functions\/b.ts/,
    );
  });

  test("frames are the user's own TypeScript lines, whatever the file is called", async () => {
    const folder = folderWith({
      'node_modules/each/index.js': 'module.exports = (visit) => visit();',
      'functions/100% (é) #1/a.ts': `import each from 'each';
interface Erased {}
export function fail(): number {
  return each(() => { throw new Error('no'); });
}`,
    });
    const project = await loadProject(folder);
    const error = await Promise.resolve()
      .then(() => call(project, 'a:fail'))
      .catch((thrown) => thrown);
    const file = path.join(folder, 'functions/100% (é) #1/a.ts');
    expect(userFrames(error)).toEqual([`${file}:4:29`, `${file}:4:10`]);
    expect([userFrames(new Error('ours')), userFrames('text')]).toEqual([[], []]);
  });
});

test('a debugger is told of the TypeScript file and its lines', async () => {
  const folder = folderWith({
    'functions/a.ts': 'type T = 1;\n\nexport function stop(): number {\n  debugger;\n  return 1;\n}',
  });
  const project = await loadProject(folder);
  const session = new Session();
  const maps = new Map();
  let stoppedAt;
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => maps.set(params.scriptId, params.sourceMapURL));
  session.on('Debugger.paused', ({ params }) => {
    stoppedAt = params.callFrames[0].location;
  });
  await session.post('Debugger.enable');
  call(project, 'a:stop');
  session.disconnect();

  const map = new SourceMap(JSON.parse(Buffer.from(maps.get(stoppedAt.scriptId).split(',')[1], 'base64')));
  expect(map.findEntry(stoppedAt.lineNumber, stoppedAt.columnNumber)).toMatchObject({
    originalSource: pathToFileURL(path.join(folder, 'functions/a.ts')).href,
    originalLine: 3,
  });
});

test('resources are read from the project, and from nowhere else', async () => {
  const outer = folderWith({
    'outside.txt': 'no',
    'project/resources/a.txt': 'é',
    'project/functions/a.ts': scalarFile('a'),
  });
  symlinkSync(path.join(outer, 'outside.txt'), path.join(outer, 'project/link.txt'));
  const [{ resources }] = (await loadProject(path.join(outer, 'project'))).entries;
  expect([resources.text('resources/a.txt'), resources.bytes('./resources/a.txt').length]).toEqual(['é', 2]);
  for (const name of ['../outside.txt', path.join(outer, 'outside.txt'), 'link.txt']) {
    expect(() => resources.text(name)).toThrow('lies outside the project');
  }
  expect(() => resources.text('a.txt')).toThrow('Did you mean "resources/a.txt"?');
});

test.each([
  ['functions/a.ts', Buffer.from('export default (): string => "café";', 'latin1')],
  ['functions/a.ts', Buffer.from('\ufeffexport default (): string => "tea";', 'utf16le')],
  ['millrace.yaml', Buffer.from('aliases: { a: { for: count, parameter: café } }', 'latin1')],
])('%s in another encoding is refused', async (name, bytes) => {
  expect(await refusal({ [name]: bytes })).toBe(
    `${name} is not UTF-8 text. Save it as UTF-8. --encoding is only for data.`,
  );
});

test.each(['{ args: [1], result: 1 }', '[{ arg: [1], result: 1 }]', '[null]'])(
  'the examples %s are refused',
  async (examples) => {
    const text = scalarFile('a').replace('call:', `examples: ${examples}, call:`);
    expect(await refusal({ 'functions/a.ts': text })).toMatch(/a\.ts:2:\d+ .*"examples" must look like \[\{ args/);
  },
);

test("a refusal spells out the control characters of the user's text, and marks the place after them", async () => {
  const message = await refusal({ 'functions/a.ts': "const 水 = '\u001b[2J' +;" });
  expect(message.split('\n').slice(1)).toEqual(["  1 | const 水 = '\\u001b[2J' +;", `    | ${' '.repeat(24)}^`]);
});
