import { textOf } from '../../library/el/coercions.js';
import {
  bare,
  childOf,
  childrenOf,
  type FieldMap,
  type FieldPath,
  type FoundField,
  isMap,
  namesOf,
  type PipelineRecord,
  type Step,
  setEntry,
  type Value,
} from '../../library/el/record/index.js';
import { fieldPattern, flag, group, listOf, secretPattern, text } from '../settings/index.js';
import { editor } from '../stage.js';
import { findAll, isContainer, removeAll, rootOf } from './fields.js';
import { removerOf } from './remover.js';

export const remove = editor({
  key: 'remove',
  description: 'Removes fields: always, or only those that are null or equal a text.',
  settings: group({ fields: listOf(secretPattern), ifNull: flag.or(false), ifEquals: text.optional() }, 'fields'),
  edit({ fields, ifNull, ifEquals }) {
    const always = !ifNull && ifEquals === undefined;
    const removers = fields.flatMap((pattern) => {
      const { exact } = pattern;
      if (typeof exact?.last !== 'string') return [];
      const removeExact = removerOf(exact);
      return (record: PipelineRecord): void => {
        if (exact.get(record) !== undefined) removeExact(record);
        else for (const { path } of pattern.find(record)) path.remove(record);
      };
    });
    if (always && removers.length === fields.length)
      return (record) => {
        for (const removeFrom of removers) removeFrom(record);
      };
    const goes = (value: Value): boolean =>
      always || (bare(value) === null ? ifNull : !isContainer(value) && textOf(value, '') === ifEquals);
    return (record) =>
      removeAll(
        record,
        findAll(fields, record).flatMap(({ path, value }) => (goes(value) ? path : [])),
      );
  },
});

export const keep = editor({
  key: 'keep',
  description: 'Removes all fields but these, what they hold and what holds them.',
  settings: listOf(fieldPattern),
  edit(fields) {
    const exact = fields.flatMap((pattern) => pattern.exact ?? []);
    const fixed = exact.length === fields.length ? treeOf(exact) : undefined;
    return (record) => {
      const tree = fixed ?? treeOf(findAll(fields, record).map(({ path }) => path));
      const kept = pruned(record.value, tree);
      if (record.fieldAttributes) removeAll(record, lost(rootOf(record), tree));
      record.value = kept ?? (Array.isArray(record.value) ? [] : record.value instanceof Map ? new Map() : {});
    };
  },
});

/** The steps to keep. `true` keeps all that is below. */
type Tree = true | Map<Step, Tree>;

function treeOf(paths: readonly FieldPath[]): Tree {
  const add = (tree: Tree | undefined, [step, ...rest]: readonly Step[]): Tree => {
    if (step === undefined || tree === true) return true;
    return (tree ?? new Map()).set(step, add(tree?.get(step), rest));
  };
  return paths.reduce((tree: Tree, { steps }) => add(tree, steps), new Map());
}

/** Nothing if the value holds none of the fields. The members of a list-map go by name or by position. */
function pruned(value: Value, tree: Tree | undefined): Value | undefined {
  if (tree === undefined || tree === true) return tree && value;
  if (Array.isArray(value)) {
    const members = value.map((member, index) => pruned(member, tree.get(index))).filter((each) => each !== undefined);
    return members.length > 0 ? members : undefined;
  }
  if (!isMap(value)) return undefined;
  const isOrdered = value instanceof Map;
  let map: FieldMap | undefined;
  for (const [index, name] of namesOf(value).entries()) {
    const below = tree.get(name) ?? (isOrdered ? tree.get(index) : undefined);
    const member = below && pruned(childOf(value, name) as Value, below);
    if (member === undefined) continue;
    map ??= isOrdered ? new Map() : {};
    setEntry(map, name, member);
  }
  return map;
}

/** What `pruned` leaves out, so that its attributes can go too. */
function lost(field: FoundField, tree: Tree): FieldPath[] {
  if (tree === true) return [];
  return childrenOf(field).flatMap((child, index) => {
    const below = tree.get(child.path.last as Step) ?? (field.value instanceof Map ? tree.get(index) : undefined);
    return below && pruned(child.value, below) !== undefined ? lost(child, below) : [child.path];
  });
}
