import {
  Decimal,
  type Field,
  FormatError,
  isNumeric,
  isPlainObject,
  structureOf,
  type Type,
  widerOf,
} from '../../sdk/index.js';

/** Objects with more keys than this between them are maps, not structs. */
const MOST_MEMBERS = 200;
const DEEPEST = 20;
const MOST_COLUMNS = 10_000;

/** For a table whose columns are not declared, but taken from a file. */
export function checkColumnCount(count: number, line?: number): void {
  if (count > MOST_COLUMNS)
    throw new FormatError(`it has ${count} columns, and at most ${MOST_COLUMNS} are read`, line);
}

/** The members of some objects, in the order in which they first appear. One that is always null has the type `any`. */
export function fieldsOfObjects(objects: readonly object[], depth = 0): Field[] {
  const members = new Map<string, unknown[]>();
  for (const object of objects) {
    for (const name of Object.keys(object)) {
      const values = members.get(name) ?? [];
      if (values.push((object as Record<string, unknown>)[name]) === 1) members.set(name, values);
    }
  }
  return Array.from(members, ([name, values]) => ({ name, type: typeOfValues(values, depth) }));
}

/** The narrowest type that holds all of the values exactly. */
function typeOfValues(all: readonly unknown[], depth: number): Type {
  const values = all.filter((value) => value !== null && value !== undefined);
  const inner = (members: readonly unknown[]): Type => typeOfValues(members, depth + 1);
  if (values.length === 0) return 'any';
  if (values.every((value) => typeof value === 'string')) return 'string';
  if (values.every((value) => typeof value === 'boolean')) return 'bool';
  if (values.every(isLong)) return 'long';
  if (values.every((value) => typeof value === 'number' || isSafeBigint(value))) return 'double';
  if (values.every((value) => typeof value === 'bigint' || Number.isFinite(value) || Decimal.isDecimal(value)))
    return 'decimal';
  if (values.every((value) => value instanceof Date)) return 'timestamp';
  if (values.every((value) => value instanceof Uint8Array)) return 'bytes';
  if (depth >= DEEPEST) return 'object';
  if (values.every(Array.isArray)) return `array<${inner(values.flat())}>`;
  if (values.every((value) => value instanceof Map)) {
    return `map<${inner(values.flatMap((map) => [...map.keys()]))},${inner(values.flatMap((map) => [...map.values()]))}>`;
  }
  if (!values.every(isPlainObject)) return 'object';
  const fields = fieldsOfObjects(values, depth + 1);
  const struct = fields.length <= MOST_MEMBERS ? structOf(fields) : undefined;
  return struct ?? `map<string,${inner(values.flatMap(Object.values))}>`;
}

function isLong(value: unknown): boolean {
  return typeof value === 'bigint' ? BigInt.asIntN(64, value) === value : Number.isSafeInteger(value);
}

function isSafeBigint(value: unknown): boolean {
  return typeof value === 'bigint' && Number.isSafeInteger(Number(value));
}

/** Nothing if a type's name cannot spell these fields. */
export function structOf(fields: readonly Field[]): Type | undefined {
  const canSpell = fields.length > 0 && fields.every(({ name }) => /^\w+$/.test(name));
  return canSpell ? `struct<${fields.map(({ name, type }) => `${name}:${type}`).join()}>` : undefined;
}

/** The columns of several files together, each with a type that holds its values in all of them. */
export function mergeFields<F extends Field>(lists: readonly (readonly F[])[]): (F | Field)[] {
  const merged = new Map<string, F | Field>();
  for (const field of lists.flat()) {
    const known = merged.get(field.name) ?? field;
    const isSame = JSON.stringify(known) === JSON.stringify(field);
    merged.set(field.name, isSame ? known : { name: field.name, type: mergeTypes(known.type, field.type) });
  }
  return [...merged.values()];
}

function mergeTypes(a: Type, b: Type): Type {
  if (a === b || a === 'any' || b === 'any') return a === 'any' ? b : a;
  if (isNumeric(a) && isNumeric(b)) return widerOf(a, b) === 'float' ? 'double' : widerOf(a, b);
  if ([a, b].every((type) => type === 'date' || type === 'timestamp')) return 'timestamp';
  const [left, right] = [structureOf(a), structureOf(b)];
  if (left.kind === 'array' && right.kind === 'array') return `array<${mergeTypes(left.element, right.element)}>`;
  if (left.kind === 'struct' && right.kind === 'struct')
    return structOf(mergeFields([left.fields, right.fields])) ?? 'object';
  return a === 'string' || b === 'string' ? 'string' : 'object';
}

/** Where no value was seen, text is the type that loses nothing. */
export function settled<F extends Field>(field: F): F {
  return { ...field, type: field.type.replace(/(?<=^|[<,:])any(?=$|[>,])/g, 'string') };
}
