import { ArgumentError, describeValue, type Long, type Scalar, scalar } from '../../sdk/index.js';
import { inRange } from '../shared/arguments.js';
import { parseJavaDouble, parseJavaInt, parseJavaLong } from '../shared/numbers.js';
import { partsOf } from './real.js';

function inBase(name: string, radix: number, base: string): Scalar[] {
  const examples = [{ args: [26], result: (26).toString(radix) }];
  const common = { name: `math:${name}`, returns: 'string', examples } as const;
  const ofLong = (x: Long): string => (x < 0 ? BigInt.asUintN(64, BigInt(x)) : x).toString(radix);
  return [
    scalar({
      ...common,
      description: `An int in ${base}. A negative one is written as its 32 bits.`,
      params: { x: 'int' },
      call: (x) => (x >>> 0).toString(radix),
    }),
    scalar({
      ...common,
      description: `A long in ${base}. A negative one is written as its 64 bits.`,
      params: { x: 'whole' },
      call: ofLong,
    }),
  ];
}

/** `leastExponent` is that of the type's smallest normal number. */
function hexFloat(x: number, leastExponent: number): string {
  if (!Number.isFinite(x)) return String(x);
  const { negative, exponent } = partsOf(x);
  const normal = exponent >= leastExponent;
  // Adding 1 to a subnormal's scaled value puts its digits where a fraction's are.
  const fraction = partsOf(normal ? x : 1 + Math.abs(x) / 2 ** leastExponent).fraction();
  const power = x === 0 ? 0 : Math.max(exponent, leastExponent);
  return `${negative ? '-' : ''}0x${Number(normal)}.${fraction.replace(/0+$/, '') || '0'}p${power}`;
}

const hexFloats = (['float', 'double'] as const).map((type) =>
  scalar({
    name: 'math:hex',
    description: `A ${type} in hexadecimal, with a binary exponent.`,
    params: { x: type },
    returns: 'string',
    examples: [{ args: [-10.5], result: '-0x1.5p3' }],
    call: (x) => hexFloat(x, type === 'float' ? -126 : -1022),
  }),
);

function refuse(text: string, wanted: string): never {
  throw new ArgumentError('text', `must be ${wanted}, got ${describeValue(text)}`);
}

const conv = scalar({
  name: 'math:conv',
  description: 'Rewrites a whole number of up to 32 bits from one base in another. Bases run from 2 to 36.',
  params: { text: 'string', from: 'int', to: 'int' },
  returns: 'string',
  examples: [{ args: ['-FF', 16, 2], result: '-11111111' }],
  call(text, from, to) {
    const value = parseJavaInt(text, inRange(from, 'from', 2, 36)) ?? refuse(text, `an int in base ${from}`);
    return value.toString(inRange(to, 'to', 2, 36));
  },
});

const parseIntText = scalar({
  name: 'math:parseInt',
  description: 'Reads a sign and digits as an int. Anything else is an error.',
  params: { text: 'string' },
  returns: 'int',
  examples: [{ args: ['-042'], result: -42 }],
  call: (text) => parseJavaInt(text) ?? refuse(text, 'a whole number that fits an int'),
});

const parseLongText = scalar({
  name: 'math:parseLong',
  description: 'Reads a sign and digits as a long. Anything else is an error.',
  params: { text: 'string' },
  returns: 'long',
  examples: [{ args: ['9007199254740993'], result: 9007199254740993n }],
  call: (text) => parseJavaLong(text) ?? refuse(text, 'a whole number that fits a long'),
});

const parseDoubleText = scalar({
  name: 'math:parseDouble',
  description: 'Reads a number such as `.5`, `1e3`, `NaN`, `Infinity` or `0x1.8p1`. Blanks around it are ignored.',
  params: { text: 'string' },
  returns: 'double',
  examples: [{ args: [' 1e3 '], result: 1000 }],
  call: (text) => parseJavaDouble(text) ?? refuse(text, 'a number'),
});

const parseFloatText = scalar({
  name: 'math:parseFloat',
  description: 'Reads a number as `math:parseDouble` does, and rounds it to a float.',
  params: { text: 'string' },
  returns: 'float',
  examples: [{ args: ['2.5f'], result: 2.5 }],
  call: (text) => Math.fround(parseJavaDouble(text) ?? refuse(text, 'a number')),
});

export const digitFunctions = [
  ...inBase('bin', 2, 'binary'),
  ...inBase('oct', 8, 'octal'),
  ...inBase('hex', 16, 'hexadecimal'),
  ...hexFloats,
  ...[conv, parseIntText, parseLongText, parseDoubleText, parseFloatText],
];
