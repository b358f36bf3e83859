import { readFileSync } from 'node:fs';
import { CompileError, expression, ManualClock, ProcessingError } from 'millrace';
import { describe, expect, it } from 'vitest';
import { evaluate, field, SAMPLE } from './support.js';

describe('the manual', () => {
  const page = readFileSync(new URL('../../docs/expressions.md', import.meta.url), 'utf8');
  const rows = [...page.matchAll(/^\| `([^`]*\$\{[^`]*)` \| (?:`([^`]*)`|an error) \|/gm)].map(([, text, result]) => [
    text.replaceAll('\\|', '|'),
    result,
  ]);

  it('shows the sample record, and has examples', () => {
    expect(JSON.parse(/^```json\n(.*?)^```/ms.exec(page)[1])).toEqual(SAMPLE);
    expect(rows.length).toBeGreaterThan(20);
  });

  it.each(rows)('%s gives %s', async (text, result) => {
    if (result === undefined) await expect(evaluate(text)).rejects.toThrow();
    else expect(await evaluate(text)).toEqual(JSON.parse(result));
  });
});

describe('values', () => {
  it('P6: text stays text', async () => {
    const record = { zip: '00420', lot: '7e2' };
    expect(await evaluate(`\${${field('zip')}}`, record)).toBe('00420');
    expect(await evaluate(`\${${field('lot')}}`, record)).toBe('7e2');
  });

  it('keeps longs exact, and a whole double a double', async () => {
    const record = { big: 2n ** 62n, edge: 2 ** 53 - 1, half: 1.5 };
    expect(await evaluate(`\${${field('big')} + 1}`, record)).toBe(2n ** 62n + 1n);
    expect(await evaluate(`\${${field('edge')} + 2 - 2}`, record)).toBe(2 ** 53 - 1);
    expect(await evaluate(`=\${${field('half')} * 2}`, record)).toBe('=3.0');
    await expect(evaluate(`\${${field('big')} * 2}`, record)).rejects.toThrow('does not fit a long');
  });

  it('gives results that share nothing with the record, the parameters or each other', async () => {
    const params = { ROWS: [{ a: 1 }] };
    for (const text of [`\${${field('crew')}}`, '${ROWS}', '${emptyList()}']) {
      const rule = await expression(text, { params });
      const before = structuredClone(rule.evaluate(SAMPLE));
      const first = rule.evaluate(SAMPLE);
      Object.assign(first[0] ?? {}, { changed: true });
      first.push('more');
      expect(rule.evaluate(SAMPLE)).toEqual(before);
    }
  });

  it.each(['__proto__', 'constructor', 'toString', 'length'])('takes %s for an ordinary name', async (name) => {
    const record = JSON.parse(`{"${name}": {"x": 1}, "other": 2, "list": [], "text": "abc"}`);
    expect(await evaluate(`\${${field(`${name}/x`)} + ${field('other')}}`, record)).toBe(3);
    for (const path of [name, `list/${name}`, `text/${name}`])
      expect(await evaluate(`\${${field(path)}}`, { list: [], text: 'abc' })).toBeNull();
    expect(Object.keys(await evaluate(`\${str:splitKV('${name}=1', '&', '=')}`))).toEqual([name]);
    await expect(evaluate(`\${${name}}`)).rejects.toThrow('no parameter');
  });

  it('reads Maps, instances and objects with no prototype', async () => {
    class Ship {
      name = 'Tern';
    }
    for (const ship of [new Ship(), new Map([['name', 'Tern']]), Object.assign(Object.create(null), { name: 'Tern' })])
      expect(await evaluate(`\${${field('ship/name')}}`, { ship })).toBe('Tern');
  });

  it('never runs the text of a name or a literal', async () => {
    const hostile = '"]; throw 1; //\n`${x}\u2028';
    expect(await evaluate(`\${record:value('/')['${hostile}']}${hostile.replace('$', '')}`, { [hostile]: 1 })).toBe(
      `1${hostile.replace('$', '')}`,
    );
  });

  it('accepts the .value of existing pipelines, beside entries of that name', async () => {
    const record = { cells: [{ header: 'sku', value: 'K9' }], deep: { a: { value: { b: 1 } } } };
    for (const steps of ['[0].value', '[0].value.value.value'])
      expect(await evaluate(`\${${field('cells')}${steps}}`, record)).toBe('K9');
    expect(await evaluate(`\${${field('cells')}[0].value.header.value}`, record)).toBe('sku');
    expect(await evaluate(`\${${field('deep')}.a.value.b}`, record)).toBe(1);
  });

  it('reads a name before the colon of a choice as a value', async () => {
    expect(await evaluate('${false ? LIMIT : length(emptyList())}', {}, { params: { LIMIT: 3 } })).toBe(0);
  });

  it('reads the clock at each evaluation', async () => {
    const clock = new ManualClock(Date.UTC(2026, 0, 2, 3, 29));
    const rule = await expression('${YYYY()}-${MM()}-${DD()} ${hh()}:${every(15, mm())}', { clock });
    expect(rule.evaluate()).toBe('2026-01-02 03:15');
    clock.advanceBy(60_000);
    expect(rule.evaluate()).toBe('2026-01-02 03:30');
  });
});

describe('errors', () => {
  it.each([
    ["${str:lenght('a')}", 'str:lenght', 'Did you mean "str:length"?'],
    ["${toUpper('a')}", 'toUpper', 'Did you mean "str:toUpper"?'],
    ['${price > 1}', 'price', "record:value('/price')"],
    ["${record:value('price')}", "'price'", 'must start with /'],
    ['${record:value(/price)}', '/', 'A field path is a string'],
    ["${str:matches('a', '\\d')}", '\\d', 'Write \\\\d'],
    ["${str:matches('a', '(')}", "'('", 'pattern'],
    ["${str:concat('a')}", "str:concat('a')", 'str:concat(first: string, second: string)'],
    ['${1 = 1}', '=', 'Compare with =='],
    ['${1 + ${2}}', '${', 'do not nest'],
    ['${‘a’}', '‘a’', 'straight quotes'],
    ['${count()}', 'count', 'only scalars'],
    ["${credential:get('a', 'b', 'c')}", 'credential:get', 'Use a parameter'],
  ])('%s points at %s', async (text, marked, advice) => {
    const error = await expression(text).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(CompileError);
    const [{ span }] = error.diagnostics;
    expect(text.slice(span.start, span.end)).toBe(marked);
    expect(error.message).toContain(advice);
  });

  it('reports all mistakes together', async () => {
    const error = await expression('${a + b} and ${1 +}').catch((thrown) => thrown);
    expect(error.diagnostics.map(({ column }) => column)).toEqual([3, 7, 19]);
  });

  it('says where an evaluation failed, and on what', async () => {
    const text = `\${1 + str:truncate('abc', ${field('ship')})}`;
    const error = await evaluate(text).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ProcessingError);
    expect(error.message).toBe('expression:1:27: str:truncate: cannot read the STRING "Tern" as a whole number');
    expect(error.records[0]).toMatchObject({ function: 'str:truncate', input: SAMPLE });
  });

  it.each([
    ['brackets', (n) => `\${${'('.repeat(n)}1${')'.repeat(n)}}`, 90, 1],
    ['calls', (n) => `\${${'math:abs(1 - '.repeat(n)}${field('tons')}${')'.repeat(n)}}`, 90, 0.5],
    ['signs', (n) => `\${${'-'.repeat(n)}${field('tons')}}`, 90, 12.5],
    ['sums', (n) => `\${0${` + ${field('tons')}`.repeat(n)}}`, 190, 2375],
    ['members', (n) => `\${${field('cargo')}${'.a'.repeat(n)}}`, 190, null],
    ['alternatives', (n) => `\${false${` || ${field('cargo')}`.repeat(n)}}`, 300, false],
    ['parts', (n) => `\${${field('cargo')}}`.repeat(n), 300, ''],
  ])('takes many %s, and refuses too many', async (_, make, count, result) => {
    expect(await evaluate(make(count))).toBe(result);
    await expect(evaluate(make(5000))).rejects.toThrow('error[limit]');
  });

  it('refuses a record that holds itself', async () => {
    const record = {};
    record.self = record;
    for (const text of ["${record:value('/')}", "=${record:value('/')}"])
      await expect(evaluate(text, record)).rejects.toThrow('holds itself');
  });
});
