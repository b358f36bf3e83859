import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBody } from '../../dist/host/worker/body.js';
import { readFlatJson } from '../../dist/host/worker/flat-json.js';

const NAMES = ['a', 'ü'];
const space = fc.constantFrom('', '', '', ' ', '\t', '\r');
const value = fc.oneof(
  fc.string({ unit: 'binary' }).map((text) => JSON.stringify(text)),
  fc.string({ maxLength: 30 }).map((text) => JSON.stringify(text)),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
  fc.bigInt(-(2n ** 64n), 2n ** 64n).map(String),
  fc.stringMatching(/^-?(0|[1-9]\d{0,9})(\.\d{1,9})?([eE][+-]?\d{1,2})?$/),
  fc.constantFrom('null', 'true', 'false', '-0', '9007199254740991', '9007199254740993', '"\\u00fc\\/"'),
);
const object = fc
  .tuple(fc.subarray(['"a"', '"ab"', '"\\u00fc"']), fc.boolean(), fc.infiniteStream(fc.tuple(space, value)))
  .map(([more, isReversed, values]) => {
    const keys = ['"a"', '"ü"', ...more];
    const members = (isReversed ? keys.reverse() : keys).map((key) => {
      const [gap, spelled] = values.next().value;
      return [gap, key, gap, ':', gap, spelled, gap].join('');
    });
    return `{${members}}`;
  });
const body = fc
  .tuple(fc.array(object, { minLength: 1, maxLength: 4 }), fc.boolean())
  .map(([objects, isArray]) => (isArray ? `[\n${objects.join(',\n')}]\n` : `${objects.join('\n')}\n`));

const generally = (bytes) => parseBody(bytes, false).map((event) => NAMES.map((name) => event[name]));

test('flat JSON is read as the general reader reads it', () => {
  const agrees = (text) => {
    expect(readFlatJson(Buffer.from(text), NAMES)).toEqual(generally(Buffer.from(text)));
  };
  fc.assert(fc.property(body, agrees), { seed: 1, numRuns: 200 });
});

test('a damaged body is left to the general reader, unless both read it alike', () => {
  const insert = fc.constantFrom('', ...'"\\{}[],:.-+e0 \n\0x', '\xff');
  const agrees = (text, place, cut, inserted) => {
    const whole = Buffer.from(text);
    const at = place % (whole.length + 1);
    const bytes = Buffer.concat([whole.subarray(0, at), Buffer.from(inserted, 'latin1'), whole.subarray(at + cut)]);
    const rows = readFlatJson(bytes, NAMES);
    if (rows) expect(rows).toEqual(generally(bytes));
  };
  fc.assert(fc.property(body, fc.nat(), fc.constantFrom(0, 1, 2, 1000), insert, agrees), { seed: 1, numRuns: 600 });
});
