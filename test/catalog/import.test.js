import { chmodSync, existsSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { importNames } from '../../dist/catalog/import/import-names.js';
import { loadProject } from '../../dist/catalog/project.js';
import { addFiles, COUNT_MATCHES, call, fixture, folderWith, millrace, scalarFile } from './support.js';

const FILES = [fixture('sbd.sbconf'), fixture('custom.siddhiext')];
const settingsOf = (folder) => readFileSync(path.join(folder, 'millrace.yaml'), 'utf8');

test('millrace import adds names, lists what is left to port, and each name works once its port exists', async () => {
  const folder = folderWith({});
  expect(millrace(folder, ['import', ...FILES])).toEqual({
    status: 0,
    stderr: '',
    stdout: `Added 6 names to millrace.yaml: MyAbs, Shout, CountMatches, unpack, custom:plus, custom:getAll

Left to port:
  Shout: write com.example.Text.toUpper as the export toUpper of functions/Text.ts
  CountMatches: write com.example.CountMatches (aggregate string,string->int) as the default export of functions/CountMatches.ts
  unpack: write unpack (bytes->array<struct<id:long>>) as the default export of functions/unpack.ts
  custom:plus: write com.example.siddhi.PlusFunction as the default export of functions/PlusFunction.ts
  custom:getAll: write com.example.siddhi.StringConcatAggregator as the default export of functions/StringConcatAggregator.ts
`,
  });
  expect(call(await loadProject(folder), 'MyAbs', -2)).toBe(2);

  addFiles(folder, {
    'functions/Text.ts': 'export const toUpper = (text: string): string => text.toUpperCase();',
    'functions/com/example/CountMatches.ts': COUNT_MATCHES,
    'functions/anywhere.ts': scalarFile('custom:plus'),
  });
  const project = await loadProject(folder);
  expect(call(project, 'Shout', 'a')).toBe('A');
  expect(project.catalog.find(['aggregate'], 'CountMatches')).toHaveLength(1);
  expect(project.notices).toEqual(['millrace.yaml: not ported yet: unpack, custom:getAll']);
});

test('comments, entries and functions that exist are kept, and a second import changes nothing', async () => {
  const before = '# Ours\r\naliases:\r\n  MyAbs: sum # on purpose\r\nnames:\r\n  # none yet\r\n';
  const folder = folderWith({ 'millrace.yaml': before, 'functions/a.ts': scalarFile('Shout') });
  const [myAbs, shout] = await importNames(folder, FILES);
  expect([myAbs.skipped, shout.skipped]).toEqual([
    'millrace.yaml has another entry of this name',
    'functions/a.ts has this name',
  ]);
  const after = settingsOf(folder);
  expect(after.slice(0, before.length)).toBe(before);

  expect((await importNames(folder, FILES)).every(({ skipped }) => skipped)).toBe(true);
  expect(settingsOf(folder)).toBe(after);
});

test('the project still loads if a port exists but has no types', async () => {
  const folder = folderWith({ 'functions/Text.js': 'export const toUpper = (text) => text;' });
  expect((await importNames(folder, FILES))[1]).toMatchObject({ name: 'Shout', portFile: 'functions/Text.ts' });
});

test.each([
  ['a.sbconf', '<a>\n<custom-function name="f">\n</a>', /a.sbconf:\d+:\d+ error: This is not well-formed XML/],
  ['a.sbconf', '<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]>\n<a><custom-function name="&e;"/></a>', /entity/],
  ['a.sbconf', '<a>\n  <custom-function alias="f"/></a>', /a.sbconf:2:3 error: .* needs a "name" or a "class"/],
  ['a.sbconf', '<a/>', /has no <custom-function> entries/],
  ['a.sbconf', Buffer.from('<a/>', 'utf16le'), /Save it as UTF-8/],
  ['a.siddhiext', '# fine\rplus\r', /a.siddhiext:2:1 error: Expected a line such as/],
])('%s with %j is refused, and nothing is written', async (name, text, message) => {
  const folder = folderWith({ [name]: text, 'other.txt': 'f' });
  await expect(importNames(folder, [...FILES, path.join(folder, name)])).rejects.toThrow(message);
  expect(existsSync(path.join(folder, 'millrace.yaml'))).toBe(false);
});

test('a millrace.yaml that is a link to a private file stays so', async () => {
  const folder = folderWith({ 'shared.yaml': '# Ours\n' });
  const shared = path.join(folder, 'shared.yaml');
  chmodSync(shared, 0o600);
  symlinkSync(shared, path.join(folder, 'millrace.yaml'));
  await importNames(folder, FILES);
  expect(readFileSync(shared, 'utf8')).toContain('MyAbs');
  expect(statSync(shared).mode & 0o777).toBe(0o600);
});
