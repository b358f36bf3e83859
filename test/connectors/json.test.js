import { Decimal, MAX_RECORD_LENGTH } from 'millrace/sdk';
import { expect, test } from 'vitest';
import { read, write } from './formats.js';

const NOTE = { id: 'string', note: 'string' };

test('P18: a missing member is null, and is written as null', () => {
  const { rows } = read('jsonl', NOTE, '{"id":"a"}\n{"id":"b","note":null}\n');
  expect(write('jsonl', NOTE, rows)).toBe('{"id":"a","note":null}\n{"id":"b","note":null}\n');
});

test.each([
  ['an array', '[\n {"id": "a]", "note": "\\"}"},\n {"ID": "b", "other": [{}]}\n]', [2, 3]],
  ['objects in a row', '{\n"id": "a]", "note": "\\"}"\n}{"id": "b"}', [1, 3]],
])('JSON as %s', (_, text, lines) => {
  const rows = [
    ['a]', '"}'],
    ['b', null],
  ];
  expect(read('json', NOTE, text)).toEqual({ rows, lines, errors: [] });
});

test('longs and decimals keep every digit, and numbers may come as text', () => {
  const schema = { n: 'long', d: 'decimal', x: 'double' };
  const { rows } = read('jsonl', schema, '{"n": 9007199254740993, "d": 0.12345678901234567891, "x": "2.25"}');
  expect(rows).toEqual([[9007199254740993n, new Decimal('0.12345678901234567891'), 2.25]]);
  expect(write('jsonl', schema, rows)).toBe('{"n":9007199254740993,"d":0.12345678901234567891,"x":2.25}\n');
});

test.each([
  ['jsonl', '{"id":"a"}\n{"id":}\n7\n{"data":[]}\n{"id":{}}\n{"id":"b"}'],
  ['json', '[{"id":"a"},\n{"id":},\n7,\n{"data":[]},\n{"id":{}},\n{"id":"b"}]'],
])('a bad %s record is reported with its line', (format, text) => {
  const { lines, errors } = read(format, NOTE, text);
  expect(lines).toEqual([1, 6]);
  expect(errors).toEqual([
    expect.stringMatching(/^2: .*JSON/),
    '3: expected a JSON object, got 7',
    '4: the object has none of the members id, note',
    '5: id: expected string, got {}',
  ]);
});

test("Python's bare NaN, and an array in a file of JSON lines", () => {
  const { rows } = read('jsonl', { x: 'double', s: 'string' }, '\n[{"x": NaN, "s": "NaN"},\n{"x": -Infinity}]');
  expect(rows).toEqual([
    [NaN, 'NaN'],
    [-Infinity, null],
  ]);
});

test('an array that is cut short is refused', () => {
  expect(() => read('json', NOTE, '[{"id":"a"},')).toThrow('ends before its array is closed');
});

test.each(['json', 'jsonl'])('%s refuses a record beyond the limit', (format) => {
  expect(() => read(format, NOTE, ['{"id":"', 'x'.repeat(MAX_RECORD_LENGTH)])).toThrow('longer than');
});

test("a member is never taken from an object's prototype", () => {
  expect(read('jsonl', { id: 'int', constructor: 'string' }, '{"id":1}').rows).toEqual([[1, null]]);
});

test('values that JSON lacks', () => {
  const value = [NaN, -Infinity, new Set([1n << 60n]), new Map([[1, new Uint8Array([255])]]), new Date(0)];
  expect(write('jsonl', { v: 'object', f: 'float' }, [[value, Math.fround(0.1)]])).toBe(
    '{"v":["NaN","-Infinity",[1152921504606846976],{"1":"/w=="},"1970-01-01T00:00:00.000Z"],"f":0.1}\n',
  );
});
