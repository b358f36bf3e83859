import { chmodSync, readFileSync } from 'node:fs';
import { expression } from 'millrace';
import { Decimal, scalar } from 'millrace/sdk';
import { describe, expect, it } from 'vitest';
import { elLibrary } from '../../dist/library/el/index.js';
import { project } from '../cli/millrace.js';
import { evaluate, field, SAMPLE } from './support.js';

describe("the language's own functions", () => {
  const examples = elLibrary.flatMap(({ name, examples }) => examples.map(({ args, result }) => [name, args, result]));

  it.each(examples)('%s keeps its example %o', async (name, args, result) => {
    const params = Object.fromEntries(args.map((value, index) => [`a${index}`, value]));
    expect(await evaluate(`\${${name}(${Object.keys(params)})}`, SAMPLE, { params })).toEqual(result);
  });

  it('are all described and documented', () => {
    const page = readFileSync(new URL('../../docs/expressions.md', import.meta.url), 'utf8');
    expect(
      elLibrary.filter(({ name, description }) => !description || !page.includes(`\`${name}(`)).map(({ name }) => name),
    ).toEqual([]);
  });

  it('read delimited rows', async () => {
    const row = [{ header: 'a', value: null }, { header: 'a', value: '2' }, { value: '3' }];
    const text =
      "${record:dValue('a')} ${record:dValueAt(2)} ${record:dIndex('a')} ${record:dIsDupHeader('a')} ${record:dToMap()}";
    expect(await evaluate(text, row)).toBe('2 3 0 true {a=2, 2=3}');
  });

  it('notice drift, and describe it', async () => {
    const rule = await expression("${drift:names('/', false) ? alert:info() : ''}");
    expect([{ a: 1 }, { a: 2 }, { b: 1, a: 1 }, { a: 1, b: 1 }, null].map((record) => rule.evaluate(record))).toEqual([
      '',
      '',
      'The names of / changed from ["a"] to ["a","b"]',
      '',
      'The names of / changed from ["a","b"] to missing',
    ]);
  });

  it('write and read other charsets', async () => {
    expect(await evaluate("${str:urlEncode('€水', 'windows-1252')}")).toBe('%80%3F');
    expect(await evaluate("${str:urlDecode('%80', 'windows-1252')}${str:urlDecode('%90%85', 'Shift_JIS')}")).toBe(
      '€水',
    );
    expect(await evaluate("${base64:decodeString(base64:encodeString('é🌊', true, 'UTF-16'), 'UTF-16')}")).toBe('é🌊');
  });

  it('read facts, and resources inside their folder only', async () => {
    const { path } = project({ 'resources/key.txt': ' secret\n', 'outside.txt': 'no' });
    const facts = {
      pipeline: { title: 'Rides' },
      configuration: { region: 'north' },
      resourcesFolder: path('resources'),
    };
    const run = (text) => evaluate(text, {}, { facts });
    expect(await run("${pipeline:title()} ${job:id()} ${runtime:conf('region')}")).toBe('Rides UNDEFINED north');
    expect(await run("${runtime:loadResource('absent', false)}")).toBeNull();
    await expect(run("${runtime:loadResource('../outside.txt', false)}")).rejects.toThrow(
      'must lie in the resources folder',
    );
    chmodSync(path('resources/key.txt'), 0o644);
    await expect(run("${runtime:loadResource('key.txt', true)}")).rejects.toThrow('is restricted');
    chmodSync(path('resources/key.txt'), 0o600);
    expect(await run("${runtime:loadResource('key.txt', true)}")).toBe('secret');
  });
});

describe("users' functions", () => {
  const echo = (type) => ({
    functions: [scalar({ name: 'my:echo', params: { value: type }, returns: type, call: (value) => value })],
  });

  it.each([
    ['string', 'NULL', ''],
    ['string', '4.0', '4.0'],
    ['int', "'12'", 12],
    ['int', 'NULL', 0],
    ['bigint', "'9007199254740993'", 9007199254740993n],
    ['double', "' 1e2 '", 100],
    ['bool', "'TRUE'", true],
    ['decimal', "'0.1'", new Decimal('0.1')],
    ['timestamp', "''", null],
    ['array<string>', "str:split('a,b', ',')", ['a', 'b']],
    ['map<string,any>', field('crew[1]'), new Map(Object.entries(SAMPLE.crew[1]))],
    ['struct<age:int>', field('crew[1]'), { age: 29 }],
    ['any', `${field('tons')} * 2`, 25],
  ])('get a %s from %s', async (type, argument, result) => {
    expect(await evaluate(`\${my:echo(${argument})}`, SAMPLE, echo(type))).toEqual(result);
  });

  it.each([
    ['int', '3000000000', 'does not fit an int'],
    ['bool', '1', 'as a boolean'],
    ['array<string>', field('crew'), 'expected string'],
    ['timestamp', '5', 'as a date'],
  ])('get no %s from %s', async (type, argument, message) => {
    await expect(evaluate(`\${my:echo(${argument})}`, SAMPLE, echo(type))).rejects.toThrow(message);
  });

  it("keep their results' types", async () => {
    expect(await evaluate('=${my:echo(3)}', {}, echo('double'))).toBe('=3.0');
    expect(await evaluate('=${my:echo(0.1)}', {}, echo('float'))).toBe('=0.1');
    expect(
      await evaluate("=${my:echo('0.1') + 0.2} ${'10.00' / my:echo(3)} ${my:echo(2) * '1.50'}", {}, echo('decimal')),
    ).toBe('=0.3 3.33 3.00');
    expect(await evaluate(`=\${my:echo(${field('list')})}`, { list: [1] }, echo('array<double>'))).toBe('=[1.0]');
  });

  it('may give a set, which becomes a list', async () => {
    const functions = [scalar({ name: 'tags', params: {}, returns: 'any', call: () => new Set(['a', 'b']) })];
    expect(await evaluate("${list:join(tags(), '+')}", {}, { functions })).toBe('a+b');
  });

  it('cannot change the record', async () => {
    const functions = [
      scalar({ name: 'clear', params: { list: 'any' }, returns: 'int', call: (list) => list.splice(0).length }),
    ];
    expect(await evaluate(`\${clear(${field('crew')})} \${length(${field('crew')})}`, SAMPLE, { functions })).toBe(
      '2 2',
    );
  });

  it("hide the language's own, and are set up once", async () => {
    let setups = 0;
    const setup = async ({ constants }) => {
      setups++;
      return () => constants.path;
    };
    const functions = [scalar({ name: 'record:value', params: { path: 'const string' }, returns: 'string', setup })];
    const rule = await expression("${record:value('mine')}", { functions });
    expect([rule.evaluate({}), rule.evaluate({}), setups]).toEqual(['mine', 'mine', 1]);
  });

  it('are chosen among overloads by each record', async () => {
    const functions = ['string', 'double', 'long'].map((type) =>
      scalar({ name: 'kind', params: { value: type }, returns: 'string', call: () => type }),
    );
    const rule = await expression(`\${kind(${field('v')})} \${kind(1)}`, { functions });
    expect([1, 1.5, 'a', true].map((v) => rule.evaluate({ v }))).toEqual([
      'long long',
      'double long',
      'string long',
      'string long',
    ]);
  });

  it('are blamed for what they throw or wrongly return', async () => {
    const call = (text) => (text === 'Tern' ? JSON.parse(text) : text);
    const functions = [scalar({ name: 'my:flag', params: { text: 'string' }, returns: 'bool', call })];
    await expect(evaluate(`\${my:flag(${field('ship')})}`, SAMPLE, { functions })).rejects.toThrow(
      /1:3: my:flag: .*JSON/,
    );
    await expect(evaluate("${my:flag('x')}", SAMPLE, { functions })).rejects.toThrow('my:flag: wrong result');
  });
});
