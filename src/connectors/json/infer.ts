import {
  describeValue,
  type Field,
  FormatError,
  type Inference,
  isNumeric,
  isPlainObject,
  messageOf,
  parseJson,
  type Sample,
  structureOf,
  type Type,
  ValueError,
} from '../../sdk/index.js';
import { fieldsOfObjects } from '../values/infer.js';
import { blame } from '../values/read.js';
import { JsonSplitter } from './splitter.js';

/** How JSON spells the doubles that it has no number for. */
const NON_FINITE = /^(?:NaN|-?Infinity)$/;

/** A string stays a string, whatever it spells. Broken records are for the reader to report. */
export function inferMembers({ text, isWhole }: Sample<unknown>): Inference<object> {
  const records: Record<string, unknown>[] = [];
  let fault: FormatError | undefined;
  const splitter = new JsonSplitter((json, line) => {
    try {
      records.push(objectOf(parseJson(json, false)));
    } catch (error) {
      fault ??= new FormatError(messageOf(error), line);
    }
  });
  splitter.read(text);
  if (isWhole) splitter.end();
  if (fault && records.length === 0) throw fault;
  const fields = fieldsOfObjects(records);
  return { fields: fields.map((field) => (holdsDoubles(records, field) ? { ...field, type: 'double' } : field)) };
}

export function objectOf(record: unknown): Record<string, unknown> {
  if (isPlainObject(record)) return record;
  throw new ValueError(`expected a JSON object, got ${describeValue(record)}`);
}

function holdsDoubles(records: readonly Record<string, unknown>[], { name, type }: Field): boolean {
  const isDouble = (value: unknown) =>
    typeof value === 'number' || (typeof value === 'string' && NON_FINITE.test(value));
  return type === 'object' && records.every((record) => isDouble(record[name] ?? 0));
}

type Guard = (value: unknown) => void;

/**
 * Refuses a record that would have given these fields other types, had it come sooner. With `areAll`, a member that is
 * not among them is refused too, where it would otherwise be lost unseen.
 */
export function recordGuard(fields: readonly Field[], areAll: boolean): Guard {
  const guards = new Map(fields.map(({ name, type }) => [name, guardFor(type)]));
  return (record) => {
    if (!isPlainObject(record)) return;
    for (const name in record) {
      const guard = guards.get(name);
      if (!guard && areAll) throw new ValueError(`the member ${describeValue(name)} is new`);
      try {
        guard?.(record[name]);
      } catch (error) {
        throw blame(name, error);
      }
    }
  };
}

function guardFor(type: Type): Guard {
  const structure = structureOf(type);
  if (structure.kind === 'struct') return recordGuard(structure.fields, true);
  if (structure.kind === 'array' || structure.kind === 'map') {
    const guard = guardFor(structure.kind === 'array' ? structure.element : structure.value);
    return (value) => {
      if (typeof value === 'object' && value !== null) for (const member of Object.values(value)) guard(member);
    };
  }
  if (!isNumeric(type) && type !== 'bool') return () => {};
  return (value) => {
    const isText = typeof value === 'string' && !NON_FINITE.test(value);
    if (isText || (type === 'double' && typeof value === 'bigint') || (type === 'bool' && typeof value === 'number'))
      throw new ValueError(`expected ${type}, got ${describeValue(value)}`);
  };
}
