import fc from 'fast-check';
import { FormatError, toLong } from 'millrace/sdk';
import { describe, expect, test } from 'vitest';
import { read, write } from './formats.js';

const SETTINGS = { seed: 1, numRuns: 300 };
const SCHEMA = { s: 'string', n: 'long', x: 'double', f: 'float', b: 'bool', t: 'timestamp', a: 'array<string>' };

const awkward = fc.string({ unit: fc.constantFrom(...',;"\r\n\t \u00a0\\N{}[]:é🌊1.=') });
const withoutNegativeZero = (numbers) => numbers.map((number) => number + 0);
const row = fc.tuple(
  ...[
    awkward,
    fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map(toLong),
    withoutNegativeZero(
      fc.oneof(
        fc.double(),
        fc.integer().map((cents) => cents / 100),
      ),
    ),
    withoutNegativeZero(fc.float()),
    fc.boolean(),
    fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true }),
    fc.array(awkward),
  ].map((value) => fc.option(value, { freq: 3 })),
);

function outcome(format, pieces) {
  try {
    return read(format, { s: 'string', n: 'int' }, pieces);
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    return `${error.line}: ${error.message}`;
  }
}

describe.each([
  ['csv', 's,n\n'],
  ['tsv', ''],
  ['json', '['],
  ['jsonl', ''],
])('%s', (format, start) => {
  test('what is written reads back the same', () => {
    const property = fc.property(fc.array(row), (rows) => {
      expect(read(format, SCHEMA, write(format, SCHEMA, rows))).toMatchObject({ rows, errors: [] });
    });
    fc.assert(property, SETTINGS);
  });

  test('any text gives the same rows and errors, wherever it is cut', () => {
    const scraps = [...',"\r\n\t 1x]{}\\', '\r\n', 's,n\n', 'a,1\n', '"b",2', '{"s":"a","n":1}'];
    const property = fc.property(fc.string({ unit: fc.constantFrom(...scraps), size: 'medium' }), (rest) => {
      expect(outcome(format, [...(start + rest)])).toEqual(outcome(format, start + rest));
    });
    fc.assert(property, SETTINGS);
  });
});
