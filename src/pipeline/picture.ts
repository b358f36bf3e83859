import { childrenOf, type PipelineRecord, typeOf, valueToJson } from '../library/el/record/index.js';
import { fieldsWithin, isContainer, rootOf, spell } from './stages/fields.js';

/** A record's fields and attributes at one moment, each as it is shown. */
export type Picture = ReadonlyMap<string, string>;

export function pictureOf(record: PipelineRecord): Picture {
  const root = rootOf(record);
  const leaves = [root, ...fieldsWithin(root)].filter(
    (field) => !isContainer(field.value) || childrenOf(field).length === 0,
  );
  const attributes = (owner: string, all: ReadonlyMap<string, string> | undefined) =>
    [...(all ?? [])].map(([name, text]) => [`${owner} attribute ${name}`.trim(), JSON.stringify(text)] as const);
  return new Map([
    ...leaves.map(
      ({ path, value }) =>
        [spell(path), valueToJson(value) + (typeof value === 'string' ? '' : ` ${typeOf(value)}`)] as const,
    ),
    ...attributes('', record.attributes),
    ...[...(record.fieldAttributes ?? [])].flatMap(([path, all]) => attributes(path, all)),
  ]);
}

export interface FieldComparison {
  readonly path: string;
  /** Absent if it is the same in both. */
  readonly change: 'added' | 'removed' | 'changed' | undefined;
  readonly old: string | undefined;
  readonly now: string | undefined;
}

/** Each field of either picture, once. */
export function comparePictures(before: Picture, after: Picture): FieldComparison[] {
  return [...new Set([...before.keys(), ...after.keys()])].map((path) => {
    const [old, now] = [before.get(path), after.get(path)];
    const change = old === undefined ? 'added' : now === undefined ? 'removed' : 'changed';
    return { path, change: old === now ? undefined : change, old, now };
  });
}
