import { ArgumentError, type Scalar, scalar } from '../../sdk/index.js';
import { roundToLong } from '../shared/numbers.js';
import { binary, unary } from '../shared/shapes.js';

const bits = new DataView(new ArrayBuffer(8));

/** The sign, the exponent without its bias, and the 52 bits of the fraction as 13 hex digits. */
export function partsOf(value: number): { negative: boolean; exponent: number; fraction(): string } {
  bits.setFloat64(0, value);
  const [high, low] = [bits.getInt32(0), bits.getUint32(4)];
  const fraction = (): string => (high & 0xfffff).toString(16).padStart(5, '0') + low.toString(16).padStart(8, '0');
  return { negative: high < 0, exponent: ((high >>> 20) & 0x7ff) - 1023, fraction };
}

function constant(name: string, description: string, result: number): Scalar {
  const examples = [{ args: [], result }];
  return scalar({ name: `math:${name}`, description, params: {}, returns: 'double', examples, call: () => result });
}

const log = scalar({
  name: 'math:log',
  description: 'The logarithm to a base.',
  params: { x: 'double', base: 'double' },
  returns: 'double',
  examples: [{ args: [81, 9], result: 2 }],
  call(x, base) {
    if (base === 1) throw new ArgumentError('base', 'cannot be 1');
    return Math.log(x) / Math.log(base);
  },
});

const roundDouble = scalar({
  name: 'math:round',
  description: 'The nearest long. Halves go up, NaN gives 0, and what is too large gives the largest or the least.',
  params: { x: 'double' },
  returns: 'long',
  examples: [
    { args: [2.5], result: 3 },
    { args: [-2.5], result: -2 },
  ],
  call: roundToLong,
});

const roundFloat = scalar({
  name: 'math:round',
  description: 'The nearest int to a float, by the same rules.',
  params: { x: 'float' },
  returns: 'int',
  examples: [{ args: [1.5], result: 2 }],
  call: (x) => Math.max(-(2 ** 31), Math.min(2 ** 31 - 1, Math.round(x))) | 0,
});

// Without this a whole number would widen to a float, and lose digits.
const roundWhole = scalar({
  name: 'math:round',
  description: 'A whole number stays as it is.',
  params: { x: 'whole' },
  returns: 'long',
  examples: [{ args: [16_777_217], result: 16_777_217 }],
  call: (x) => x,
});

const signum = scalar({
  name: 'math:signum',
  description: '1 for a positive number, -1 for a negative one, and 0 for zero and NaN.',
  params: { x: 'double' },
  returns: 'int',
  examples: [{ args: [-0.5], result: -1 }],
  call: (x) => Math.sign(x) | 0,
});

const getExponent = scalar({
  name: 'math:getExponent',
  description: 'The binary exponent of a double: -1023 for zero and subnormals, 1024 for NaN and the infinities.',
  params: { x: 'double' },
  returns: 'int',
  examples: [{ args: [1000], result: 9 }],
  call: (x) => partsOf(x).exponent,
});

const isNan = scalar({
  name: 'math:isNan',
  description: 'Whether a number is NaN. False for null.',
  params: { x: 'double?' },
  returns: 'bool',
  examples: [{ args: [Number.NaN], result: true }],
  call: (x) => Number.isNaN(x),
});

const isInfinite = scalar({
  name: 'math:isInfinite',
  description: 'Whether a number is an infinity. False for null.',
  params: { x: 'double?' },
  returns: 'bool',
  examples: [{ args: [Number.NEGATIVE_INFINITY], result: true }],
  call: (x) => x === Number.POSITIVE_INFINITY || x === Number.NEGATIVE_INFINITY,
});

const copySign = (x: number, y: number): number => (y < 0 || Object.is(y, -0) ? -Math.abs(x) : Math.abs(x));

export const realFunctions = [
  unary('math:abs', 'The absolute value.', [-2.5, 2.5], Math.abs),
  unary('math:ceil', 'The least whole number that is not below `x`.', [1.2, 2], Math.ceil),
  unary('math:floor', 'The greatest whole number that is not above `x`.', [-1.2, -2], Math.floor),
  unary('math:sqrt', 'The square root.', [6.25, 2.5], Math.sqrt),
  unary('math:cbrt', 'The cube root.', [-27, -3], Math.cbrt),
  unary('math:exp', 'e to the power `x`.', [0, 1], Math.exp),
  unary('math:ln', 'The natural logarithm.', [1, 0], Math.log),
  unary('math:log2', 'The logarithm to base 2.', [1024, 10], Math.log2),
  unary('math:log10', 'The logarithm to base 10.', [1000, 3], Math.log10),
  unary('math:sin', 'The sine of an angle in radians.', [Math.PI / 2, 1], Math.sin),
  unary('math:cos', 'The cosine of an angle in radians.', [Math.PI, -1], Math.cos),
  unary('math:tan', 'The tangent of an angle in radians.', [0, 0], Math.tan),
  unary('math:asin', 'The angle, in radians, whose sine is `x`.', [1, Math.PI / 2], Math.asin),
  unary('math:acos', 'The angle, in radians, whose cosine is `x`.', [-1, Math.PI], Math.acos),
  unary('math:atan', 'The angle, in radians, whose tangent is `x`.', [1, Math.PI / 4], Math.atan),
  unary('math:sinh', 'The hyperbolic sine.', [0, 0], Math.sinh),
  unary('math:cosh', 'The hyperbolic cosine.', [0, 1], Math.cosh),
  unary('math:tanh', 'The hyperbolic tangent.', [0, 0], Math.tanh),
  unary('math:toDegrees', 'An angle in radians as degrees.', [Math.PI, 180], (x) => x * (180 / Math.PI)),
  unary('math:toRadians', 'An angle in degrees as radians.', [180, Math.PI], (x) => x * (Math.PI / 180)),
  binary(
    'math:atan',
    'The angle whose tangent is `x / y`, in the quadrant that their signs give.',
    [0, -1, Math.PI],
    Math.atan2,
  ),
  binary('math:max', 'The greater of two numbers, or NaN if either is.', [2, 3.5, 3.5], Math.max),
  binary('math:min', 'The lesser of two numbers, or NaN if either is.', [2, 3.5, 2], Math.min),
  binary('math:power', '`x` to the power `y`.', [2, 10, 1024], Math.pow),
  binary('math:copySign', 'The size of `x` with the sign of `y`.', [3, -0.1, -3], copySign),
  constant('pi', 'The ratio of a circle to its diameter.', Math.PI),
  constant('e', 'The base of the natural logarithm.', Math.E),
  ...[log, roundDouble, roundFloat, roundWhole, signum, getExponent, isNan, isInfinite],
];
