import { Decimal, FormatError } from 'millrace/sdk';
import { describe, expect, test } from 'vitest';
import { read } from './formats.js';

function column(type, cells, { delimiter = ',', ...options } = {}) {
  const text = `v\n${cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join('\n')}`;
  const { rows, errors } = read('csv', { v: type }, text, { delimiter, ...options });
  return { values: rows.map(([value]) => value), errors };
}

test.each([
  ['long', '9007199254740993', 9007199254740993n],
  ['long', '-9223372036854775808', -(2n ** 63n)],
  ['long', '1767225600000000', 1767225600000000],
  ['int', '5.0', 5],
  ['int', '+007', 7],
  ['int', '1,234', 1234],
  ['int', '−1 234 567', -1234567],
  ['double', '1.234', 1.234],
  ['double', '.5', 0.5],
  ['double', '(1,234.5)', -1234.5],
  ['int', '12-', -12],
  ['double', '1E-3', 0.001],
  ['double', '12,34,567.5', 1234567.5],
  ['double', '0,125', 0.125],
  ['double', '-inf', -Infinity],
  ['float', '0.1', Math.fround(0.1)],
  ['decimal', '0.12345678901234567890123', new Decimal('0.12345678901234567890123')],
  ['string', '00420', '00420'],
  ['bytes', 'AQID', new Uint8Array([1, 2, 3])],
  ['array<long>', '[1,null,9007199254740993]', [1, null, 9007199254740993n]],
  ['map<int,date>', '{"1":"2026-01-31"}', new Map([[1, new Date('2026-01-31')]])],
  ['struct<a:int,b:string>', '{"A":1}', { a: 1, b: null }],
])('%s %s', (type, cell, value) => {
  expect(column(type, [cell])).toEqual({ values: [value], errors: [] });
});

test.each([
  ['long', '9223372036854775808'],
  ['long', '1.23457E+17'],
  ['int', '2147483648'],
  ['byte', '128'],
  ['int', '1.5'],
  ['double', '0x10'],
  ['double', '-'],
  ['double', '1.2.3'],
  ['double', '1e999'],
  ['double', '5%'],
  ['bool', 'maybe'],
  ['bytes', 'not base64!'],
  ['date', '2026-02-30'],
  ['date', '20458'],
  ['date', '2026-01-31 09:30'],
  ['timestamp', '2026-01-31 25:00'],
  ['timestamp', '2026-01-31 09:30 EST'],
  ['array<int>', '[1.5]'],
])('%s refuses %s', (type, cell) => {
  expect(column(type, [cell])).toEqual({ values: [], errors: [expect.stringMatching(/^2: v: /)] });
});

describe('decimal marks', () => {
  test.each([
    [',', '1,234'],
    [';', '1.234'],
  ])('between "%s", %s is not guessed at', (delimiter, cell) => {
    expect(() => column('double', [cell], { delimiter })).toThrow(
      expect.objectContaining({ line: 2, message: expect.stringMatching(/"1.234".*decimal=/) }),
    );
  });

  test('an option or an earlier number settles it', () => {
    expect(column('double', ['1,234'], { decimal: ',' }).values).toEqual([1.234]);
    expect(column('double', ['0.5', '1,234']).values).toEqual([0.5, 1234]);
    expect(column('double', ['0,5', '1.234'], { delimiter: ';' }).values).toEqual([0.5, 1234]);
  });

  test('a file cannot change its mark', () => {
    expect(column('double', ['0.5', '1,5']).errors).toEqual([expect.stringContaining('decimal mark is "."')]);
  });
});

describe('dates', () => {
  test.each([
    '2026-01-31T21:30:00Z',
    '2026-01-31 21:30',
    '2026-02-01T03:00:00.000+05:30',
    '2026/1/31 21:30:00',
    '31.01.2026 21:30',
    '1/31/2026 9:30 PM',
    '31-Jan-26 21:30',
    'January 31, 2026, 9:30 pm',
    'Sat, 31 Jan 2026 21:30:00 GMT',
    '1769895000000',
  ])('%s', (cell) => {
    expect(column('timestamp', [cell]).values).toEqual([new Date('2026-01-31T21:30:00Z')]);
  });

  test.each(['01/02/2026', '13/02/26'])('%s is not guessed at', (cell) => {
    expect(() => column('date', [cell])).toThrow(FormatError);
    expect(() => column('date', [cell])).toThrow(/date-order/);
  });

  test('an option or an earlier date settles the order', () => {
    expect(column('date', ['01/02/2026'], { 'date-order': 'mdy' }).values).toEqual([new Date('2026-01-02')]);
    const { values, errors } = column('date', ['31/01/2026', '01/02/2026', '02/13/2026']);
    expect(values).toEqual([new Date('2026-01-31'), new Date('2026-02-01')]);
    expect(errors).toHaveLength(1);
  });
});
