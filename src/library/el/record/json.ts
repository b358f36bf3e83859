import { DEEPEST_VALUE, isPlainObject, toJson, ValueError } from '../../../sdk/index.js';
import { bare, isMap, ScaledDecimal, Typed, type Value } from './values.js';

/** JSON with exact longs and decimals, ISO dates and Base64 bytes. */
export function valueToJson(value: Value): string {
  return printsNatively(value, 0) ? JSON.stringify(value) : write(value, 0);
}

/** Looking costs a small part of what `JSON.stringify` saves. */
function printsNatively(value: Value | undefined, depth: number): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object' || value === null) return typeof value !== 'bigint';
  if (depth >= DEEPEST_VALUE) return false;
  if (Array.isArray(value)) return value.every((member) => printsNatively(member, depth + 1));
  if (value instanceof Typed) return !(value.value instanceof Date) && printsNatively(value.value, depth);
  if (!isPlainObject(value)) return value instanceof Date;
  for (const name in value) {
    const member = value[name] as Value;
    if (typeof member !== 'string' && !printsNatively(member, depth + 1)) return false;
  }
  return true;
}

function write(value: Value, depth: number): string {
  if (typeof value !== 'object') return toJson(value);
  if (depth >= DEEPEST_VALUE) throw new ValueError(`a value nests more than ${DEEPEST_VALUE} deep`);
  if (Array.isArray(value)) return `[${value.map((member) => write(member, depth + 1)).join()}]`;
  if (value instanceof ScaledDecimal) return value.toString();
  if (!isMap(value)) return toJson(bare(value));
  let members = '';
  for (const [name, member] of value instanceof Map ? value : Object.entries(value))
    members += `${members && ','}${toJson(name)}:${write(member, depth + 1)}`;
  return `{${members}}`;
}
