import {
  ArgumentError,
  type CallSite,
  checkerFor,
  Decimal,
  describeValue,
  isDynamic,
  isIntegral,
  isNumeric,
  type NumericType,
  parseType,
  SIMPLE_TYPES,
  scalar,
  type Type,
  ValueError,
  widerOf,
} from '../../../sdk/index.js';
import { argumentFor, isNullLiteral } from '../arguments.js';
import { converterFor, numberConverter } from './converters.js';

function targetType({ constants }: CallSite): Type {
  try {
    return parseType(String(constants.type));
  } catch {
    throw new ArgumentError('type', `must be one of ${SIMPLE_TYPES.join(', ')}, not ${describeValue(constants.type)}`);
  }
}

function misfit(value: unknown, to: Type): never {
  throw new ValueError(`cannot cast ${describeValue(value)} to ${to}`);
}

/** A whole type must hold the number exactly. The others may round it, as they do a literal. */
function numberCaster(to: NumericType): (value: unknown) => unknown {
  const convertNumber = numberConverter(to);
  const exact = isIntegral(to);
  return (value) => {
    if (typeof value !== 'number' && typeof value !== 'bigint' && !Decimal.isDecimal(value)) return misfit(value, to);
    const whole = typeof value === 'object' ? value.isInteger() : Number.isInteger(Number(value));
    return (exact && !whole ? null : convertNumber(value)) ?? misfit(value, to);
  };
}

function casterFor(from: Type, to: Type): (value: unknown) => unknown {
  const widens = isIntegral(from) && isIntegral(to) && widerOf(from, to) === to;
  if (from === to || widens || isDynamic(to)) return (value) => value;
  if (isDynamic(from)) return isNumeric(to) ? numberCaster(to) : checkerFor(to);
  return (value) => {
    throw new ValueError(`cannot cast the ${from} ${describeValue(value)} to ${to}: use convert`);
  };
}

const cast = scalar({
  name: 'cast',
  description: 'Says which type a value has, usually one in an `object`. A value of another type is an error.',
  params: { value: 'any', type: 'const string' },
  returns: targetType,
  examples: [
    { args: [7, 'long'], result: 7 },
    { args: ['on', 'string'], result: 'on' },
  ],
  setup: (site) => casterFor(argumentFor(site, 'value').type, targetType(site)),
});

const convert = scalar({
  name: 'convert',
  description: 'Turns a value into one of another type, or into null if it has no counterpart there.',
  params: { value: 'any', type: 'const string' },
  returns: targetType,
  examples: [
    { args: ['42', 'int'], result: 42 },
    { args: ['forty', 'int'], result: null },
    { args: [-2.75, 'int'], result: -2 },
    { args: [0.000125, 'string'], result: '1.25E-4' },
  ],
  setup(site) {
    const argument = argumentFor(site, 'value');
    const to = targetType(site);
    const converter = converterFor(isNullLiteral(argument) ? to : argument.type, to);
    if (converter !== undefined) return converter as (value: unknown) => unknown;
    if (isDynamic(argument.type)) return () => null;
    throw new ArgumentError('value', `is ${argument.type}, which cannot be converted to ${to}`);
  },
});

/** The type of a value that has no declared one: a number is a long if it is whole, and otherwise a double. */
function typeOfUntyped(value: unknown): Type {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? 'long' : 'double';
  if (typeof value === 'bigint') return 'long';
  if (typeof value === 'boolean') return 'bool';
  return typeof value === 'string' ? 'string' : 'object';
}

function instanceOf(suffix: string, type: Type, sample: unknown, result = true) {
  return scalar({
    name: `instanceOf${suffix}`,
    description: `True if the value is not null and its type is exactly ${type}.`,
    params: { value: 'any?' },
    returns: 'bool',
    examples: [
      { args: [sample], result },
      { args: [null], result: false },
    ],
    setup(site) {
      const declared = argumentFor(site, 'value').type;
      if (isDynamic(declared)) return (value) => typeOfUntyped(value) === type;
      return declared === type ? (value) => value !== null : () => false;
    },
  });
}

export const typeFunctions = [
  cast,
  convert,
  instanceOf('Boolean', 'bool', false),
  instanceOf('Integer', 'int', 2.5, false),
  instanceOf('Long', 'long', 2n ** 60n),
  instanceOf('Float', 'float', '2.5', false),
  instanceOf('Double', 'double', 2.5),
  instanceOf('String', 'string', 'text'),
];
