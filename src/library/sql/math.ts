import { Decimal, type Long, scalar, toLong } from '../../sdk/index.js';
import { binary, unary } from '../shared/shapes.js';
import { alsoNamed } from './family.js';

/** More places than this change no value, and fewer than its negative leave none. */
const MAX_PLACES = 400;

function roundDecimal(value: Decimal, places: number, mode: Parameters<Decimal['toNearest']>[1]): Decimal {
  if (places >= 0) return value.toDecimalPlaces(Math.min(places, MAX_PLACES), mode ?? Decimal.ROUND_HALF_UP);
  return value.toNearest(Decimal.pow(10, Math.min(-places, MAX_PLACES)), mode);
}

/** Overloads that keep a number whole, decimal or double. */
function rounding(
  name: string,
  how: string,
  mode: Parameters<Decimal['toNearest']>[1],
  whole: (x: number) => number,
  result: number,
) {
  const common = { name, description: `Rounds ${how}, to a whole number or to some decimal places.` };
  return [
    scalar({
      ...common,
      params: { x: 'double', 'places?': 'long' },
      returns: 'double',
      examples: [{ args: [-2.5], result }],
      call(x, places = 0) {
        if (places === 0) return whole(x) + 0;
        const factor = 10 ** Math.min(Math.abs(places), 308);
        // 0.29 * 100 is a hair below 29, which must not be rounded down to 28.
        if (places > 0 && Math.round(x * factor) / factor === x) return x + 0;
        const rounded = places > 0 ? whole(x * factor) / factor : whole(x / factor) * factor;
        return Number.isFinite(rounded) ? rounded + 0 : x;
      },
    }),
    scalar({
      ...common,
      params: { x: 'whole', 'places?': 'long' },
      returns: 'long',
      examples: [{ args: [-25, -1], result: result * 10 }],
      call: (x, places = 0) =>
        places >= 0 ? x : toLong(BigInt(roundDecimal(new Decimal(String(x)), places, mode).toFixed())),
    }),
    scalar({
      ...common,
      params: { x: 'decimal', 'places?': 'long' },
      returns: 'decimal',
      examples: [{ args: [new Decimal('-0.25'), 1], result: new Decimal(result).dividedBy(10) }],
      call: (x, places = 0) => roundDecimal(x, places, mode),
    }),
  ];
}

const isInt = (value: Long): value is number => typeof value === 'number' && (value | 0) === value;

function bitwise(
  name: string,
  result: number,
  ofInts: (x: number, y: number) => number,
  ofLongs: (x: bigint, y: bigint) => bigint,
) {
  return scalar({
    name,
    description: `The bitwise ${name.slice(3).toUpperCase()} of two whole numbers.`,
    params: { x: 'whole', y: 'whole' },
    returns: 'long',
    examples: [{ args: [6, 3], result }],
    call: (x, y) => (isInt(x) && isInt(y) ? ofInts(x, y) : toLong(ofLongs(BigInt(x), BigInt(y)))),
  });
}

const ABS = 'A number without its sign.';

export const math = [
  ...rounding(
    'round',
    'to the nearest, and halves away from zero',
    Decimal.ROUND_HALF_UP,
    (x) => Math.sign(x) * Math.round(Math.abs(x)),
    -3,
  ),
  ...rounding('floor', 'down', Decimal.ROUND_FLOOR, Math.floor, -3),
  ...alsoNamed('ceiling', ...rounding('ceil', 'up', Decimal.ROUND_CEIL, Math.ceil, -2)),
  ...rounding('trunc', 'towards zero', Decimal.ROUND_DOWN, Math.trunc, -2),
  unary('abs', ABS, [-1.5, 1.5], Math.abs),
  scalar({
    name: 'abs',
    description: ABS,
    params: { x: 'whole' },
    returns: 'long',
    examples: [{ args: [-2], result: 2 }],
    call: (x) => (typeof x === 'number' ? Math.abs(x) : toLong(x < 0 ? -x : x)),
  }),
  scalar({
    name: 'abs',
    description: ABS,
    params: { x: 'decimal' },
    returns: 'decimal',
    examples: [{ args: [new Decimal(-2)], result: new Decimal(2) }],
    call: (x) => x.abs(),
  }),
  scalar({
    name: 'sign',
    description: '-1, 0 or 1, for a number below, at or above zero.',
    params: { x: 'double' },
    returns: 'int',
    examples: [{ args: [-0.5], result: -1 }],
    call: (x) => Math.sign(x) || 0,
  }),
  unary('sqrt', 'The square root.', [9, 3], Math.sqrt),
  unary('cbrt', 'The cube root.', [27, 3], Math.cbrt),
  unary('exp', 'e to the power of x.', [0, 1], Math.exp),
  unary('ln', 'The natural logarithm.', [1, 0], Math.log),
  unary('log2', 'The logarithm to base 2.', [8, 3], Math.log2),
  ...alsoNamed('log', unary('log10', 'The logarithm to base 10.', [100, 2], Math.log10)),
  binary('log', 'The logarithm of y to base x.', [10, 1000, 3], (x, y) => Math.log10(y) / Math.log10(x)),
  ...alsoNamed(
    'power',
    binary('pow', 'x to the power of y.', [2, 10, 1024], (x, y) => x ** y),
  ),
  unary('sin', 'The sine of radians.', [0, 0], Math.sin),
  unary('cos', 'The cosine of radians.', [0, 1], Math.cos),
  unary('tan', 'The tangent of radians.', [0, 0], Math.tan),
  unary('asin', 'The arc sine, in radians.', [0, 0], Math.asin),
  unary('acos', 'The arc cosine, in radians.', [1, 0], Math.acos),
  unary('atan', 'The arc tangent, in radians.', [0, 0], Math.atan),
  binary('atan2', 'The arc tangent of x / y, in the right quadrant.', [0, -1, Math.PI], Math.atan2),
  unary('degrees', 'Radians as degrees.', [Math.PI, 180], (x) => x * (180 / Math.PI)),
  unary('radians', 'Degrees as radians.', [180, Math.PI], (x) => x * (Math.PI / 180)),
  scalar({
    name: 'pi',
    description: 'The number π.',
    params: {},
    returns: 'double',
    examples: [{ args: [], result: Math.PI }],
    call: () => Math.PI,
  }),
  scalar({
    name: 'isnan',
    description: 'Whether a double is NaN.',
    params: { x: 'double' },
    returns: 'bool',
    examples: [{ args: [1.5], result: false }],
    call: Number.isNaN,
  }),
  ...alsoNamed(
    'random',
    scalar({
      name: 'rand',
      description: 'A random number from 0 up to 1.',
      params: {},
      returns: 'double',
      deterministic: false,
      call: Math.random,
    }),
  ),
  bitwise(
    'bitand',
    2,
    (x, y) => x & y,
    (x, y) => x & y,
  ),
  bitwise(
    'bitor',
    7,
    (x, y) => x | y,
    (x, y) => x | y,
  ),
  bitwise(
    'bitxor',
    5,
    (x, y) => x ^ y,
    (x, y) => x ^ y,
  ),
  scalar({
    name: 'bitnot',
    description: 'A whole number with each bit turned over.',
    params: { x: 'bigint' },
    returns: 'long',
    examples: [{ args: [0], result: -1 }],
    call: (x) => toLong(~x),
  }),
];
