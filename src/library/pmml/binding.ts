import { ArgumentError, type CallSite, Decimal, type Field, isNumeric, toText } from '../../sdk/index.js';
import type { Value } from './values.js';

/** What a call passes to a model: the arguments that it lists, or else all attributes of the row. */
export interface Passed {
  readonly fields: readonly Field[];
  readonly isListed: boolean;
}

export function passedBy({ args, inputs }: CallSite): Passed {
  const listed = args.filter(({ name }) => name === 'inputs');
  const fields = listed.map(({ field, type }) => ({ name: field?.name ?? '', type }));
  return listed.length > 0 ? { fields, isListed: true } : { fields: inputs, isListed: false };
}

export function refuseConstants({ args }: CallSite): void {
  if (args.some(({ name, constant }) => name === 'inputs' && constant)) {
    throw new ArgumentError('inputs', 'must be attributes, not constants');
  }
}

/** `Sepal.Length`, `sepal_length` and `sepalLength` are one name. */
const loosely = (name: string): string => name.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();

/** For each of a model's fields, its position among the passed values: by name, or else in the order listed. */
export function positionsOf(wanted: readonly string[], { fields, isListed }: Passed): number[] {
  const names = fields.map(({ name }) => name);
  const positions = wanted.map((name) => {
    if (names.includes(name)) return names.indexOf(name);
    const isAlike = (other: string): boolean => other !== '' && loosely(other) === loosely(name);
    const isUnique = names.filter(isAlike).length === 1 && wanted.filter(isAlike).length === 1;
    return isUnique ? names.findIndex(isAlike) : -1;
  });
  const lacking = wanted.filter((_name, index) => positions[index] === -1);
  if (lacking.length === 0) return positions;
  const isInOrder = positions.every((position, index) => position === -1 || position === index);
  if (isListed && isInOrder && names.length === wanted.length) return wanted.map((_name, index) => index);
  throw new Error(
    `no attribute is named as the model's ${lacking.length === 1 ? 'field' : 'fields'} ${lacking.join(', ')}. ` +
      `Use its names, or list one value for each field in this order: ${wanted.join(', ')}`,
  );
}

/** How a value of this field reaches a model. A model's text keeps all digits of a long. */
export function readerOf({ name, type }: Field, asText: boolean): (value: unknown) => Value {
  if (!isNumeric(type) && !['string', 'bool', 'any', 'object'].includes(type)) {
    throw new Error(`a model takes numbers, texts and bools, but ${name || 'an argument'} is a ${type}`);
  }
  return (value) => {
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
    if (typeof value === 'number') return value;
    return !asText && (typeof value === 'bigint' || Decimal.isDecimal(value)) ? Number(value) : toText(value);
  };
}
