import { readFileSync, symlinkSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { packProject } from '../../dist/catalog/bundle/pack.js';
import { loadProject } from '../../dist/catalog/project.js';
import { userFrames } from '../../dist/catalog/stack.js';
import { addFiles, call, fixture, folderWith, load, millrace, refusal, scalarFile, signatures } from './support.js';

const PACKAGES = { 'node_modules/shout/index.js': "module.exports = (text) => text + '!';" };
const SOURCES = {
  'resources/deep/greeting.txt': 'héllo',
  'millrace.yaml':
    'aliases:\n  Loud: { for: "text:loud", parameter: p }\nnames:\n  bang: { module: shout, signature: string->string }\nallow: [node:os]',
  'functions/text.ts': `import shout from 'shout';

/** Shouts. */
export function loud(text: string): string {
  if (!text) throw new Error('nothing to say');
  return shout(text);
}`,
};

const bundleOf = async (files) => Buffer.from((await packProject(folderWith(files))).bytes);

test('a bundle brings its code, packages, names and resources to a project that has none of them', async () => {
  const folder = folderWith({
    'plugins/text.millrace': await bundleOf({ ...SOURCES, ...PACKAGES }),
    'plugins/README.md': '',
  });
  const project = await loadProject(folder);
  expect(['text:loud', 'Loud', 'bang'].map((name) => call(project, name, 'a'))).toEqual(['a!', 'a!', 'a!']);

  const [{ origin, parameter, resources, definition }] = project.catalog.find(['scalar'], 'Loud');
  expect(origin).toEqual({
    kind: 'module',
    file: 'functions/text.ts',
    export: 'loud',
    bundle: 'plugins/text.millrace',
  });
  expect([parameter, definition.description]).toEqual(['p', 'Shouts.']);
  expect(resources.text('resources/deep/greeting.txt')).toBe('héllo');
  expect(() => resources.text('script.js')).toThrow('has no resource "script.js"');
  expect(project.catalog.moduleNames()).toEqual(['text']);

  const error = await Promise.resolve('')
    .then(definition.call)
    .catch((thrown) => thrown);
  expect(userFrames(error)).toEqual([path.join(folder, 'plugins/text.millrace/functions/text.ts:5:20')]);
});

test('the same sources give the same bytes, wherever they and their packages lie, and whenever they changed', async () => {
  const outer = folderWith({ ...PACKAGES, 'tsconfig.json': '{ "compilerOptions": { "verbatimModuleSyntax": true } }' });
  addFiles(path.join(outer, 'some/where'), SOURCES);
  utimesSync(path.join(outer, 'some/where/functions/text.ts'), 0, 0);
  const linked = folderWith(SOURCES);
  symlinkSync(path.join(outer, 'node_modules'), path.join(linked, 'node_modules'));

  const expected = String(await bundleOf({ ...SOURCES, ...PACKAGES }));
  for (const folder of [path.join(outer, 'some/where'), linked]) {
    expect(String(Buffer.from((await packProject(folder)).bytes))).toBe(expected);
  }
});

test("a bundle's code runs only when one of its functions is looked up, and only once", async () => {
  const bundle = await bundleOf({ 'functions/a.ts': `${scalarFile('counted')}globalThis.bundleLoads++;` });
  globalThis.bundleLoads = 0;
  const { catalog } = await load({ 'plugins/a.millrace': bundle });
  expect(catalog.names(['scalar'])).toContain('counted');
  catalog.find(['scalar'], 'coalesce');
  catalog.find(['window'], 'counted');
  expect(globalThis.bundleLoads).toBe(0);
  expect(catalog.find(['scalar'], 'counted')).toEqual(catalog.find(['scalar'], 'counted'));
  expect(globalThis.bundleLoads).toBe(1);
});

test("a project's own function hides a bundle's, with a notice, and its aliases reach into bundles", async () => {
  const project = await load({
    'plugins/a.millrace': await bundleOf({
      'functions/a.ts': scalarFile('f', '1'),
      'functions/b.ts': scalarFile('g', '3'),
    }),
    'functions/a.ts': scalarFile('f', '2'),
    'millrace.yaml': 'aliases: { h: g }',
  });
  expect([call(project, 'f', 0), call(project, 'h', 0)]).toEqual([2, 3]);
  expect(project.notices).toEqual(["plugins/a.millrace: the project's own functions hide f"]);
});

test('a bundle of format version 1 still opens', async () => {
  const { catalog } = await load({ 'plugins/old.millrace': readFileSync(fixture('version-1.millrace')) });
  const entries = catalog.entries().filter(({ origin }) => origin.bundle);
  expect(signatures({ entries })).toEqual([
    'Twice(n: double): double',
    'old:double(n: double): double',
    'old:greet(name: string): string',
    'old:half(arg1: int): int',
  ]);
  const { definition, resources } = entries[2];
  expect([call({ catalog }, 'Twice', 2), call({ catalog }, 'old:half', 5)]).toEqual([4, 2]);
  expect(definition.setup({ resources })('Ada')).toBe('Hello, Ada');
});

describe('refusing a bundle', () => {
  const good = readFileSync(fixture('version-1.millrace'), 'latin1');

  test.each([
    ['cut in its code', good.slice(0, -10), /is damaged: it has \d+ bytes, where its manifest says \d+/],
    ['cut in its manifest', good.slice(0, 100), /is damaged: it is cut short/],
    ['with an edited manifest', good.replace('old:greet', 'old:great'), /its manifest does not match its checksum/],
    ['sent as text', good.replaceAll('\n', '\r\n'), /its line ends were changed/],
    ['from the future', good.replace('bundle 1', 'bundle 2'), /format version 2.*Upgrade Millrace/],
    ['that is empty', '', /is not a Millrace bundle/],
  ])('%s', async (_how, bytes, message) => {
    const text = await refusal({ 'plugins/a.millrace': bytes });
    expect(text).toMatch(message);
    expect(text).toMatch(/^plugins\/a.millrace /);
  });

  test('with changed code, before that runs', async () => {
    const { catalog } = await load({ 'plugins/a.millrace': good.replace('2 * n', '3 * n') });
    expect(() => catalog.find(['scalar'], 'Twice')).toThrow('script.js in it does not match its checksum');
  });

  test('that claims the name of another', async () => {
    expect(await refusal({ 'plugins/a.millrace': good, 'plugins/b.millrace': good })).toBe(
      'plugins/a.millrace and plugins/b.millrace both define Twice. Remove one of them.',
    );
  });
});

describe('refusing to pack', () => {
  const user = { 'functions/a.ts': `import 'tool';\n${scalarFile('f')}` };

  test.each([
    [{ 'node_modules/tool/index.js': '', 'node_modules/tool/binding.gyp': '' }, /tool is a native addon/],
    [{ 'node_modules/tool/index.js': "require('./a.node')", 'node_modules/tool/a.node': '' }, /tool is a native addon/],
    [{ 'node_modules/tool/index.js': 'console.log(__dirname)' }, /tool uses __dirname/],
    [{ 'node_modules/tool/index.js': 'require(process.env.X)' }, /^node_modules\/tool\/index.js:1:1 .*not be bundled/],
    [{ 'functions/a.ts': '\nconsole.log(import.meta.url);' }, /^functions\/a.ts:2:13 .*import.meta.url.*resources\//s],
    [{ 'functions/a.ts': 'export const LIMIT = 1;' }, /nothing to pack/],
  ])('%j', async (files, message) => {
    expect(await refusal({ ...user, ...files }, packProject)).toMatch(message);
  });
});

test('millrace pack writes a bundle, and never over another kind of file', () => {
  const folder = folderWith({ 'functions/a.ts': scalarFile('f') });
  expect(millrace(folder, ['pack'])).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^Packed 1 function and/),
  });
  expect(millrace(folder, ['pack', '--out', 'out/a.bin']).status).toBe(0);
  expect(readFileSync(path.join(folder, 'out/a.bin'))).toEqual(
    readFileSync(path.join(folder, `${path.basename(folder)}.millrace`)),
  );
  expect(millrace(folder, ['pack', '--out', 'functions/a.ts'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is no bundle'),
  });
});
