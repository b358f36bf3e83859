import { type Long, type Scalar, scalar, toLong } from '../../sdk/index.js';
import { roundToLong } from '../shared/numbers.js';
import { asDouble, asInt, asLong, asScaled, cannotRead } from './coercions.js';
import { bare, type FieldType, scaled, typed, typeOf, type Value } from './record/index.js';

/** Narrowest first. */
const NUMBER_TYPES: readonly FieldType[] = ['BYTE', 'SHORT', 'INTEGER', 'LONG', 'DECIMAL', 'FLOAT', 'DOUBLE'];

/** A text is a double if it has a point, and otherwise a long. */
function numberOf(argument: unknown): Value {
  const field = argument as Value;
  const value = bare(field);
  if (typeof value === 'number' || value === null) return value === null ? null : field;
  if (typeof value === 'string' && value !== '')
    return value.includes('.') ? typed('DOUBLE', asDouble(value)) : asLong(value);
  return NUMBER_TYPES.includes(typeOf(field)) ? field : cannotRead(field, 'a number');
}

function widest(numbers: readonly Value[]): FieldType {
  return NUMBER_TYPES.findLast((type) => numbers.some((each) => typeOf(each) === type)) ?? 'LONG';
}

const isFractional = (type: FieldType): boolean => type === 'DOUBLE' || type === 'FLOAT';

function absolute(x: Value): Value {
  const type = typeOf(x);
  if (isFractional(type)) return typed(type, Math.abs(asDouble(x)));
  if (type === 'DECIMAL') return scaled(asScaled(x).value.abs(), asScaled(x).scale);
  const whole = asLong(x);
  const size = typeof whole === 'number' ? Math.abs(whole) : toLong(whole < 0 ? -whole : whole);
  return type === 'LONG' ? size : typed('INTEGER', asInt(size));
}

function round(x: Value): Long {
  const type = typeOf(x);
  if (isFractional(type)) return roundToLong(asDouble(x));
  return asLong(type === 'DECIMAL' ? asScaled(x).value.plus(0.5).floor() : x);
}

/** In the wider of the two types. */
function extreme(greatest: boolean, x: Value, y: Value): Value {
  const type = typeOf(x) === typeOf(y) ? typeOf(x) : widest([x, y]);
  if (isFractional(type)) return typed(type, (greatest ? Math.max : Math.min)(asDouble(x), asDouble(y)));
  const below = type === 'DECIMAL' ? asScaled(x).value.lt(asScaled(y).value) : asLong(x) < asLong(y);
  const chosen = below === greatest ? y : x;
  return type === 'DECIMAL' ? scaled(asScaled(chosen).value, asScaled(chosen).scale) : typed(type, asLong(chosen));
}

function sum(numbers: readonly Value[]): Value {
  const type = widest(numbers);
  if (isFractional(type))
    return typed(
      'DOUBLE',
      numbers.reduce<number>((total, each) => total + asDouble(each), 0),
    );
  if (type !== 'DECIMAL') return toLong(numbers.reduce<bigint>((total, each) => total + BigInt(asLong(each)), 0n));
  const total = numbers
    .map(asScaled)
    .reduce((a, b) => ({ value: a.value.plus(b.value), scale: Math.max(a.scale, b.scale) }));
  return scaled(total.value, total.scale);
}

function unary(
  name: string,
  description: string,
  returns: 'any' | 'double' | 'long',
  result: number,
  call: (x: Value) => unknown,
): Scalar {
  return scalar({
    name: `math:${name}`,
    description,
    params: { x: 'any' },
    returns,
    examples: [{ args: [-2.5], result }],
    call(argument) {
      const x = numberOf(argument);
      return x === null ? null : call(x);
    },
  });
}

function ofList(name: string, description: string, result: number, call: (numbers: Value[]) => Value): Scalar {
  return scalar({
    name,
    description: `${description} Nulls are skipped.`,
    params: { numbers: 'array<any>' },
    returns: 'any',
    examples: [{ args: [[3, null, 11]], result }],
    call: (list) => call(list.map(numberOf).filter((each) => each !== null)),
  });
}

const extremes = (['max', 'min'] as const).flatMap((name) => {
  const greatest = name === 'max';
  const result = greatest ? 11 : 3;
  return [
    scalar({
      name: `math:${name}`,
      description: `The ${greatest ? 'greater' : 'lesser'} of two numbers, in the wider of their types. Null if either is.`,
      params: { x: 'any', y: 'any' },
      returns: 'any',
      examples: [{ args: [3, 11], result }],
      call(first, second) {
        const x = numberOf(first);
        const y = numberOf(second);
        return x === null || y === null ? null : extreme(greatest, x, y);
      },
    }),
    ofList(name, `The ${greatest ? 'greatest' : 'least'} number of a list.`, result, (numbers) =>
      numbers.reduce((best, each) => extreme(greatest, best, each), numbers[0] ?? null),
    ),
  ];
});

export const numbers = [
  unary('abs', 'A number without its sign, in the same type.', 'any', 2.5, absolute),
  unary('ceil', 'The least whole double that is not below a number.', 'double', -2, (x) => Math.ceil(asDouble(x))),
  unary('floor', 'The greatest whole double that is not above a number.', 'double', -3, (x) => Math.floor(asDouble(x))),
  unary('round', 'The nearest long. Halves go up, and NaN gives 0.', 'long', -2, round),
  ...extremes,
  ofList('sum', 'The sum of a list.', 14, sum),
];
