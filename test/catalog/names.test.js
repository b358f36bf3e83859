import { expect, test } from 'vitest';
import { COUNT_MATCHES, call, load, refusal, scalarFile, signatures } from './support.js';

test('a mapping names an export of any module, with a signature where types cannot be read', async () => {
  const project = await load({
    'lib/typed.ts': 'export function half(n: number): number { return n / 2; }',
    'lib/built.ts': scalarFile('inner', 'n + 1'),
    'functions/loose.js': 'export const pad = (text, width) => text.padStart(width);',
    'millrace.yaml': `names:
      my:half: { module: ./lib/typed.ts, export: half }
      my:next: lib/built.ts
      my:pad: { module: loose, export: pad, signature: "string,int->string", parameter: x }
      base: { module: "node:path", export: basename, signature: string->string }`,
  });
  expect(signatures(project)).toEqual([
    'base(arg1: string): string',
    'my:half(n: double): double',
    'my:next(n: int): int',
    'my:pad(arg1: string, arg2: int): string',
  ]);
  expect([call(project, 'base', 'a/b'), call(project, 'my:next', 1), call(project, 'my:pad', 'a', 2)]).toEqual([
    'b',
    2,
    ' a',
  ]);
  expect(project.entries.at(-1).parameter).toBe('x');
  expect(project.notices).toEqual([]);
});

test('an alias shares the definitions of its target, of whatever kind', async () => {
  const { catalog } = await load({
    'functions/text.ts': COUNT_MATCHES,
    'millrace.yaml': `aliases:
      Matches: { for: "text:countMatches", parameter: exact }
      ByExport: text.countMatches
      recent: length
      MyAbs: Math.abs`,
  });
  const [target] = catalog.find(['aggregate'], 'text:countMatches');
  const [alias] = catalog.find(['aggregate'], 'Matches');
  expect(alias.definition).toBe(target.definition);
  expect([alias.name, alias.parameter, target.parameter]).toEqual(['Matches', 'exact', undefined]);
  expect(catalog.find(['aggregate'], 'ByExport')[0].definition).toBe(target.definition);
  expect(catalog.find(['window'], 'recent')[0].definition).toBe(catalog.find(['window'], 'length')[0].definition);
  expect(catalog.find(['scalar'], 'MyAbs')).toHaveLength(4);
});

test("an entry may restate a function's own name to give it a parameter", async () => {
  const { entries } = await load({
    'functions/a.ts': scalarFile('f'),
    'millrace.yaml': 'aliases: { f: { for: f, parameter: p } }',
  });
  expect(entries.map(({ name, parameter }) => [name, parameter])).toEqual([['f', 'p']]);
});

test.each(['', '# nothing yet\n', 'names:\naliases:\nallow:\n', '\uFEFFallow: [Math]\r\n'])(
  '%j is valid',
  async (text) => {
    expect(await load({ 'millrace.yaml': text })).toMatchObject({ entries: [], notices: [] });
  },
);

test('an unknown key gets a code frame and a suggestion', async () => {
  expect(await refusal({ 'millrace.yaml': 'aliases:\n  total:\n    for: sum\n    paramter: x\n' })).toBe(
    [
      'millrace.yaml:4:5 error: Unknown key "paramter"',
      '  4 |     paramter: x',
      '    |     ^^^^^^^^',
      '  hint: Did you mean "parameter"?',
    ].join('\n'),
  );
});

test.each([
  ['aliases:\n  a: sum\n  a: max', /:3:3 error: Map keys must be unique/],
  ['aliases:\n  a: summ', /:2:3 error: There is no function "summ".*Did you mean "sum"/s],
  ['aliases:\n  a: Math.abz', /:2:3 .*no function "abz".*Did you mean "abs"/s],
  ['aliases:\n  a b: sum', /:2:3 error: A name looks like/],
  ['aliases:\n  a:\n    for: sum\n    parameter: [1]', /:4:5 error: Expected text/],
  ['aliases:\n  f: sum', /:2:3 error: f is already the name of it in functions\/a.ts/],
  ['names:\n  g:\n    export: x', /:2:3 error: Give either "module" or "class"/],
  ['names:\n  g:\n    module: ./absent.ts', /:3:5 error: Could not resolve ".\/absent.ts"/],
  ['names:\n  g:\n    module: a\n    export: its', /:4:5 .*has no export "its".*Did you mean "it"/s],
  ['names:\n  g:\n    module: a\n    signature: int->int', /:4:5 .*declares its own types/],
  ['names:\n  g: { module: "node:path", export: join }', /:2:3 .*cannot be read.*Add a signature/s],
  ['names:\n  g: { module: "node:path", export: sep }', /:2:\d+ .*is not a function/],
  ['allow:\n  - absent', /:2:5 error: Could not resolve "absent"/],
  ['allow:\n  - module: node:path\n    exports:\n      join: text->text', /:4:7 .*"text" is not a type/],
])('%j is refused at its line', async (text, message) => {
  expect(await refusal({ 'functions/a.ts': scalarFile('f'), 'millrace.yaml': text })).toMatch(message);
});

test.each(['1.50', '007', 'true'])('the parameter %s needs no quotes, and stays as written', async (text) => {
  const { entries } = await load({ 'millrace.yaml': `names:\naliases:\n  a: { for: count, parameter: ${text} }\n` });
  expect(entries[0].parameter).toBe(text);
});
