import { textOf } from '../../library/el/coercions.js';
import {
  bare,
  childrenOf,
  FieldPath,
  type FoundField,
  type PipelineRecord,
  type Value,
} from '../../library/el/record/index.js';
import { fieldPattern, flag, group, listOf, text } from '../settings/index.js';
import { editor } from '../stage.js';
import { findAll, isContainer, removeAll, rootOf } from './fields.js';

export const remove = editor({
  key: 'remove',
  description: 'Removes fields: always, or only those that are null or equal a text.',
  settings: group({ fields: listOf(fieldPattern), ifNull: flag.or(false), ifEquals: text.optional() }, 'fields'),
  edit({ fields, ifNull, ifEquals }) {
    const always = !ifNull && ifEquals === undefined;
    const names = fields.flatMap(({ exact }) => (typeof exact?.last === 'string' ? exact : []));
    const hasPositions = names.length < fields.length;
    if (always && !hasPositions)
      return (record) => {
        for (const path of names) path.remove(record);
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
  edit: (fields) => (record) => {
    const kept = findAll(fields, record).map(({ path }) => byName(path, record));
    const whole = new Set(kept.map((path) => path.text));
    const holders = new Set(kept.flatMap(ancestorsOf));
    const others = (field: FoundField): FieldPath[] => {
      if (whole.has(field.path.text)) return [];
      return field.path.text === '' || holders.has(field.path.text) ? childrenOf(field).flatMap(others) : [field.path];
    };
    removeAll(record, others(rootOf(record)));
  },
});

function ancestorsOf({ steps, parent }: FieldPath): string[] {
  return steps.length > 1 ? [parent.text, ...ancestorsOf(parent)] : [];
}

/** A position in a list-map, spelt as the name that stands there. */
function byName(path: FieldPath, record: PipelineRecord): FieldPath {
  return path.steps.reduce((parent: FieldPath, step) => {
    const holder = typeof step === 'number' && parent.get(record);
    return parent.child(holder instanceof Map ? ([...holder.keys()][step as number] ?? step) : step);
  }, FieldPath.ROOT);
}
