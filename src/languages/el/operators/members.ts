import { asInt, cannotRead } from '../../../library/el/coercions.js';
import { bare, childOf, isMap, namesOf, type Value } from '../../../library/el/record/index.js';

export function memberOf(field: Value, keyField: Value): Value {
  const value = bare(field);
  const key = bare(keyField);
  if (value === null || key === null) return null;
  if (Array.isArray(value)) return value[asInt(keyField)] ?? null;
  if (!isMap(value)) return cannotRead(field, 'a list or a map');
  return typeof key === 'string' ? (childOf(value, key) ?? null) : null;
}

// StreamSets wraps the members of lists and maps, so its pipelines write `.value` after each. Here that changes
// nothing, unless the member is a map that really has such an entry.

export function unwrapLast(member: Value): Value {
  const entry = childOf(member, 'value');
  return entry === undefined ? member : entry;
}

/** Where a further step follows, only an entry that has members can be meant. */
export function unwrapOnTheWay(member: Value): Value {
  const entry = childOf(member, 'value');
  return Array.isArray(entry) || isMap(entry) ? entry : member;
}

export function isEmpty(field: Value): boolean {
  const value = bare(field);
  if (typeof value !== 'object' || value === null) return value === null || value === '';
  return Array.isArray(value) ? value.length === 0 : isMap(value) && namesOf(value).length === 0;
}
