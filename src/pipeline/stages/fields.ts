// What several stages do with fields.
import {
  bare,
  childrenOf,
  FieldPath,
  type FieldPattern,
  type FoundField,
  isMap,
  type PipelineRecord,
  typeOf,
  type Value,
} from '../../library/el/record/index.js';
import { DEEPEST_VALUE, ValueError } from '../../sdk/index.js';
import { RecordError } from '../stage.js';

export const spell = (path: FieldPath): string => path.text || '/';

export const isContainer = (value: Value): boolean =>
  typeof value === 'object' && (Array.isArray(value) || isMap(value));

export const rootOf = (record: PipelineRecord): FoundField => ({ path: FieldPath.ROOT, value: record.value });

/** All that lies within a field, each container before its members. */
export function fieldsWithin(field: FoundField, found: FoundField[] = []): FoundField[] {
  if (field.path.steps.length >= DEEPEST_VALUE) throw new ValueError(`a value nests more than ${DEEPEST_VALUE} deep`);
  for (const child of childrenOf(field)) {
    found.push(child);
    if (isContainer(child.value)) fieldsWithin(child, found);
  }
  return found;
}

export function leavesOf(record: PipelineRecord): FoundField[] {
  const root = rootOf(record);
  return isContainer(root.value) ? fieldsWithin(root).filter(({ value }) => !isContainer(value)) : [root];
}

/** The fields that match any of the patterns, each once. With `error`, each pattern must match. */
export function findAll(
  patterns: readonly FieldPattern[],
  record: PipelineRecord,
  ifMissing: 'error' | 'continue' = 'continue',
): FoundField[] {
  const find = (pattern: FieldPattern): FoundField[] => {
    const found = pattern.find(record);
    return found.length === 0 && ifMissing === 'error' ? missing(pattern.text) : found;
  };
  if (patterns.length === 1) return find(patterns[0] as FieldPattern);
  return [...new Map(patterns.flatMap(find).map((field) => [field.path.text, field])).values()];
}

export function missing(path: string): never {
  throw new ValueError(`the record has no field ${path}`);
}

export function wrongType(path: FieldPath, value: Value, wanted: string): never {
  throw new ValueError(
    `${spell(path)} is ${bare(value) === null ? 'null' : `of the type ${typeOf(value)}`}, not ${wanted}`,
  );
}

export function textAt(path: FieldPath, record: PipelineRecord): string {
  const value = path.get(record);
  if (value === undefined) return missing(spell(path));
  return typeof value === 'string' ? value : wrongType(path, value, 'text');
}

export function put(record: PipelineRecord, path: FieldPath, value: Value): void {
  if (path.set(record, value)) return;
  const problem = path.parent.get(record) === undefined ? 'does not exist' : 'cannot hold it';
  throw new RecordError('EXPR_04', `cannot set ${spell(path)}: its parent ${spell(path.parent)} ${problem}`);
}

/** As `put`, but makes the maps and lists that are missing on the way. */
export function putDeep(record: PipelineRecord, path: FieldPath, value: Value): void {
  if (path.steps.length > 1 && path.parent.get(record) === undefined)
    putDeep(record, path.parent, typeof path.last === 'number' ? [] : {});
  put(record, path, value);
}

/** Later members of a list go first, so that the positions of the others still hold. */
export function removeAll(record: PipelineRecord, paths: readonly FieldPath[]): void {
  for (const path of paths.length > 1 ? paths.toSorted(lastFirst) : paths) path.remove(record);
}

function lastFirst({ steps: a }: FieldPath, { steps: b }: FieldPath): number {
  const at = a.findIndex((step, index) => step !== b[index]);
  const [x, y] = [a[at], b[at]];
  if (x === undefined || y === undefined) return b.length - a.length;
  if (typeof x !== typeof y) return typeof x === 'number' ? -1 : 1;
  return x < y ? 1 : -1;
}
