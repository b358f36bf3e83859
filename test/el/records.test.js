import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { builtIns } from '../../dist/catalog/built-ins.js';
import { Compiler } from '../../dist/engine/expression/compiler.js';
import {
  FieldPath,
  FieldPattern,
  PipelineRecord,
  typed,
  typeOf,
  valueToJson,
} from '../../dist/library/el/record/index.js';

const path = FieldPath.parse;
const compiler = new Compiler({ catalog: builtIns, params: { LEAST: '2' } });

describe('field paths', () => {
  it('spell any steps so that they read back', () => {
    const step = fc.oneof(fc.nat(9), fc.string({ unit: fc.constantFrom(...`a/[]'"\\*? \${}`), maxLength: 4 }));
    fc.assert(
      fc.property(fc.array(step, { maxLength: 3 }), (steps) => {
        const { text } = new FieldPath(steps);
        expect(path(text).steps).toEqual(steps);
        expect(new FieldPattern(text).exact.steps).toEqual(steps);
      }),
      { seed: 7, numRuns: 2000 },
    );
  });

  it('set only where there is a parent, and __proto__ as data', () => {
    const record = new PipelineRecord({ list: [], ordered: new Map([['a', 0]]) });
    const done = ['/list[0]', '/list[2]', '/no/x', '/list/x', '/ordered[0]', '/__proto__'].map((text) =>
      path(text).set(record, { x: 1 }),
    );
    expect(done).toEqual([true, false, false, false, true, true]);
    expect(valueToJson(record.copy().value)).toBe('{"list":[{"x":1}],"ordered":{"a":{"x":1}},"__proto__":{"x":1}}');
  });

  it('take attributes along when a list closes up', () => {
    const record = new PipelineRecord([{ a: 1 }, { a: 2 }]);
    for (const index of [0, 1]) record.setFieldAttribute(path(`[${index}]/a`), 'was', `${index}`);
    const copy = record.copy();
    expect(path('[0]').remove(record)).toEqual({ a: 1 });
    expect(['[0]/a', '[1]/a'].map((text) => record.fieldAttribute(path(text), 'was'))).toEqual(['1', undefined]);
    expect(copy.fieldAttribute(path('[0]/a'), 'was')).toBe('0');
  });

  it.each([
    ['/*', ['/a1', '/a22', '/a', '/o']],
    ['/a?', ['/a1']],
    ['/a*', ['/a1', '/a22']],
    ["/'a*'", []],
    ['/o[*]/p', ['/o[0]/p', '/o[1]/p']],
    ['/o[*]/p[${f:value() > LEAST}]', ['/o[1]/p']],
  ])('%s finds %j', async (text, found) => {
    const record = new PipelineRecord({ a1: 1, a22: 2, a: 3, o: [{ p: 1 }, { p: 5 }, {}] });
    expect((await compiler.pattern(text)).find(record).map((field) => field.path.text)).toEqual(found);
  });
});

it('prints what JSON.stringify cannot', () => {
  const value = {
    big: 2n ** 60n,
    nan: Number.NaN,
    int: typed('INTEGER', 3),
    bytes: Uint8Array.of(1),
    order: new Map([
      ['2', 0],
      ['1', 0],
    ]),
  };
  expect(valueToJson(value)).toBe(
    '{"big":1152921504606846976,"nan":"NaN","int":3,"bytes":"AQ==","order":{"2":0,"1":0}}',
  );
});

describe('settings', () => {
  it.each([
    ["${str:length('ab')}", 'INTEGER'],
    ["${record:value('/n')}", 'SHORT'],
    ["${-record:value('/n')}", 'SHORT'],
    ["${record:value('/n') + 1}", 'LONG'],
    ['${4 / 2}', 'DOUBLE'],
    ['${time:now()}', 'DATETIME'],
    ['12', 'STRING'],
  ])('%s is a field of the type %s', async (text, type) => {
    const setting = await compiler.compile(text, { as: 'field', reads: 'record' });
    expect(typeOf(setting.evaluate(new PipelineRecord({ n: typed('SHORT', 1) })))).toBe(type);
  });

  it('refuse to read what their place lacks', async () => {
    await expect(compiler.compile('${record:id()}', { as: 'string', reads: 'nothing' })).rejects.toThrow(
      'at the start',
    );
    await expect(compiler.compile('${f:name()}', { as: 'string', reads: 'record' })).rejects.toThrow('visited field');
    await expect(compiler.pattern('/a[${oops}]')).rejects.toMatchObject({
      diagnostics: [{ span: { start: 5, end: 9 } }],
    });
  });
});
