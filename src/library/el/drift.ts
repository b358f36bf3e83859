import type { Scalar } from '../../sdk/index.js';
import { reading, readingPath } from './reading.js';
import { bare, isMap, namesOf, typeOf, type Value } from './record/index.js';

/** `describe` gives what is compared, or `undefined` for a type that has no such trait. */
function driftOf(name: string, trait: string, describe: (value: Value) => string | undefined): Scalar {
  return readingPath(
    {
      name: `drift:${name}`,
      description: `Whether ${trait} has changed since the last record. Unless it is ignored, going or coming is a change.`,
      params: { ignoreWhenMissing: 'bool' },
      returns: 'bool',
      deterministic: false,
      example: ['/crew[0]', true, false],
    },
    ([record, scope, own], path, ignoreWhenMissing) => {
      const value = path.get(record) ?? null;
      const now = bare(value) === null ? null : describe(value);
      if (now === undefined || (now === null && ignoreWhenMissing)) return false;
      const memory = scope.drift ?? own.drift;
      const key = `${name} ${path.text}`;
      const before = memory.seen.get(key);
      if (before === now) return false;
      memory.seen.set(key, now);
      if (before === undefined) return false;
      memory.info = `The ${name} of ${path.text || '/'} changed from ${before ?? 'missing'} to ${now ?? 'missing'}`;
      return true;
    },
  );
}

function sizeOf(value: Value): string | undefined {
  if (Array.isArray(value)) return `${value.length}`;
  return isMap(value) ? `${namesOf(value).length}` : undefined;
}

export const drift = [
  driftOf('size', 'the number of members of a list or map', sizeOf),
  driftOf('names', 'the set of names in a map', (value) =>
    isMap(value) ? JSON.stringify(namesOf(value).sort()) : undefined,
  ),
  driftOf('order', 'the order of names in a list-map', (value) =>
    value instanceof Map ? JSON.stringify(namesOf(value)) : undefined,
  ),
  driftOf('type', 'the type of a field', typeOf),
  reading(
    {
      name: 'alert:info',
      description: 'Describes the latest drift.',
      params: {},
      returns: 'string',
      deterministic: false,
    },
    ([, scope, own]) => (scope.drift ?? own.drift).info,
  ),
];
