import { Decimal, toText } from 'millrace/sdk';
import { expect, it } from 'vitest';

it.each([
  [3, 'double', '3.0'],
  [-0, 'double', '-0.0'],
  [0.001, 'double', '0.001'],
  [0.000125, 'double', '1.25E-4'],
  [9999999, 'double', '9999999.0'],
  [1e7, 'double', '1.0E7'],
  [-Infinity, 'double', '-Infinity'],
  [NaN, 'float', 'NaN'],
  [Math.fround(0.1), 'float', '0.1'],
  [Math.fround(0.1), 'double', '0.10000000149011612'],
  [30000000, 'int', '30000000'],
  [2n ** 60n, 'long', '1152921504606846976'],
  [4, 'object', '4'],
  [2.5, 'object', '2.5'],
  [null, 'string', 'null'],
  [new Decimal('1.25'), 'decimal', '1.25'],
  [new Date(0), 'date', '1970-01-01'],
  [new Date(0), 'timestamp', '1970-01-01T00:00:00.000Z'],
  [[1, null], 'array<double>', '[1.0, null]'],
  [new Set(['a', 'b']), 'object', '[a, b]'],
  [new Map([['k', 1]]), 'map<string,float>', '{k=1.0}'],
  [{ a: 1, b: 1 }, 'struct<a:int,b:double>', '{a=1, b=1.0}'],
])('toText spells %s as a %s', (value, type, text) => {
  expect(toText(value, type)).toBe(text);
});
