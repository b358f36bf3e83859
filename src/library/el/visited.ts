import { ValueError } from '../../sdk/index.js';
import { isSame } from './collections.js';
import { reading } from './reading.js';
import { childOf, type FoundField, typeOf, type Value } from './record/index.js';
import { attributeOf } from './records.js';
import type { Surroundings } from './scope.js';

function fieldOf([, { field }]: Surroundings): FoundField {
  if (field) return field;
  throw new ValueError('no field is being visited');
}

/** `undefined` for the root. */
function parentOf(around: Surroundings): Value | undefined {
  const { path } = fieldOf(around);
  return path.last === undefined ? undefined : path.parent.get(around[0]);
}

const BY_NAME = { name: 'string' } as const;

/** The functions that read the field which a path filter or a stage is visiting. */
export const visited = [
  reading(
    { name: 'f:value', description: 'The value of the visited field.', params: {}, returns: 'any', example: [41] },
    (around) => fieldOf(around).value,
  ),
  reading(
    { name: 'f:type', description: 'The name of its type.', params: {}, returns: 'string', example: ['LONG'] },
    (around) => typeOf(fieldOf(around).value),
  ),
  reading(
    {
      name: 'f:name',
      description: "Its name. A member of a list has the list's name.",
      params: {},
      returns: 'string',
      example: ['age'],
    },
    (around) => fieldOf(around).path.steps.findLast((step) => typeof step === 'string') ?? '',
  ),
  reading(
    { name: 'f:path', description: 'Its path.', params: {}, returns: 'string', example: ['/crew[0]/age'] },
    (around) => fieldOf(around).path.text,
  ),
  reading(
    {
      name: 'f:attribute',
      description: 'One of its attributes, or null.',
      params: BY_NAME,
      returns: 'string',
      example: ['unit', 'years'],
    },
    (around, name) => attributeOf(around[0], fieldOf(around).path, name),
  ),
  reading(
    { name: 'f:index', description: 'Its index in a list, or -1.', params: {}, returns: 'int', example: [-1] },
    (around) => {
      const { last } = fieldOf(around).path;
      return typeof last === 'number' ? last : -1;
    },
  ),
  reading(
    {
      name: 'f:parent',
      description: 'The list or map that holds it.',
      params: {},
      returns: 'any',
      example: [{ name: 'Ida', age: 41 }],
    },
    (around) => parentOf(around) ?? null,
  ),
  reading(
    {
      name: 'f:parentPath',
      description: 'The path of what holds it.',
      params: {},
      returns: 'string',
      example: ['/crew[0]'],
    },
    (around) => fieldOf(around).path.parent.text,
  ),
  reading(
    {
      name: 'f:getSiblingWithName',
      description: 'The value of another field of the same map, or null.',
      params: BY_NAME,
      returns: 'any',
      example: ['name', 'Ida'],
    },
    (around, name) => childOf(parentOf(around), name) ?? null,
  ),
  reading(
    {
      name: 'f:hasSiblingWithName',
      description: 'Whether the same map has a field of this name.',
      params: BY_NAME,
      returns: 'bool',
      example: ['name', true],
    },
    (around, name) => childOf(parentOf(around), name) !== undefined,
  ),
  reading(
    {
      name: 'f:hasSiblingWithValue',
      description: 'Whether the same map has a field of this name and value, with no coercion.',
      params: { name: 'string', value: 'any?' },
      returns: 'bool',
      example: ['age', '41', false],
    },
    (around, name, value) => {
      const sibling = childOf(parentOf(around), name);
      return sibling !== undefined && isSame(sibling, value as Value);
    },
  ),
];
