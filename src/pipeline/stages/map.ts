import { pathOf } from '../../library/el/reading.js';
import {
  copyValue,
  entriesOf,
  type FieldMap,
  type FieldPath,
  type FoundField,
  type PipelineRecord,
  setEntry,
  type Value,
} from '../../library/el/record/index.js';
import { ValueError } from '../../sdk/index.js';
import { type Compiled, condition, expression, flag, group, type ValueOf } from '../settings/index.js';
import { editor } from '../stage.js';
import { fieldsWithin, leavesOf, put, putDeep, removeAll, rootOf, spell } from './fields.js';
import { assign } from './set.js';

const settings = group({
  values: expression('field', 'field').optional(),
  names: expression('string', 'field').optional(),
  paths: expression('string', 'field').optional(),
  when: condition('field').optional(),
  keepOriginals: flag.or(false),
  aggregate: expression('field', 'record', ['fields']).optional().about('Combines the "fields" that get one path.'),
  append: flag.or(false).about('Adds to a list that is at the new path already.'),
  changeStructure: flag.or(true).about('If false, the new path must hold a list already.'),
});

export const map = editor({
  key: 'map',
  description: 'Applies one expression to the values, names or paths of all fields that meet a condition.',
  settings,
  edit(given) {
    const { values, names, paths, when } = given;
    if ([values, names, paths].filter(Boolean).length !== 1)
      throw new ValueError('give one of "values", "names" and "paths"');
    const mapped = <T>(record: PipelineRecord, fields: FoundField[], mapping: Compiled<T>) =>
      fields
        .filter((field) => when?.evaluate(record, { field }) ?? true)
        .map((field) => [field, mapping.evaluate(record, { field })] as const);

    return (record) => {
      if (values) for (const [{ path }, value] of mapped(record, leavesOf(record), values)) assign(record, path, value);
      if (paths) moveFields(record, mapped(record, leavesOf(record), paths), given);
      if (!names) return;
      const named = fieldsWithin(rootOf(record)).filter(({ path }) => typeof path.last === 'string');
      renameFields(record, mapped(record, named, names), given.keepOriginals);
    };
  },
});

type Mapped = readonly (readonly [FoundField, string])[];

/** Each field keeps its position. The deepest go first, while the paths of their parents still hold. */
function renameFields(record: PipelineRecord, mapped: Mapped, keepOriginals: boolean): void {
  const parents = new Map<string, { path: FieldPath; names: Map<unknown, string> }>();
  for (const [{ path }, name] of mapped.filter(([field, each]) => each !== field.path.last)) {
    const parent = parents.get(path.parent.text) ?? { path: path.parent, names: new Map() };
    parents.set(parent.path.text, parent);
    parent.names.set(path.last, name);
  }
  for (const { path, names } of [...parents.values()].sort((a, b) => b.path.steps.length - a.path.steps.length)) {
    const before = path.get(record) as FieldMap;
    const after: FieldMap = before instanceof Map ? new Map() : {};
    const taken = new Set<string>();
    const add = (name: string, value: Value): void => {
      if (taken.has(name)) throw new ValueError(`two fields would be ${spell(path.child(name))}`);
      taken.add(name);
      setEntry(after, name, value);
    };
    for (const [old, value] of entriesOf(before)) {
      const name = names.get(old);
      if (name !== undefined && keepOriginals) add(old, copyValue(value));
      else if (name !== undefined) record.moveFieldAttributes(path.child(old), path.child(name));
      add(name ?? old, value);
    }
    path.set(record, after);
  }
}

function moveFields(record: PipelineRecord, mapped: Mapped, how: ValueOf<typeof settings>): void {
  const groups = new Map<string, Value[]>();
  for (const [{ value }, text] of mapped) {
    const members = groups.get(pathOf(text).text) ?? [];
    groups.set(pathOf(text).text, members);
    members.push(copyValue(value));
  }
  for (const [text, members] of groups) {
    const path = pathOf(text);
    const existing = path.get(record);
    if (how.aggregate) putDeep(record, path, how.aggregate.evaluate(record, { variables: [members] }));
    else if (Array.isArray(existing)) put(record, path, how.append ? existing.concat(members) : members);
    else if (how.changeStructure) putDeep(record, path, members.length > 1 ? members : (members[0] as Value));
    else throw new ValueError(`${spell(path)} is not a list, and "changeStructure" is false`);
  }
  if (how.keepOriginals) return;
  const isReplaced = (path: FieldPath): boolean =>
    groups.has(path.text) || (path.steps.length > 0 && !how.append && isReplaced(path.parent));
  removeAll(
    record,
    mapped.map(([{ path }]) => path).filter((path) => !isReplaced(path)),
  );
}
