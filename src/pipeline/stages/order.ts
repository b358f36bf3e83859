import { copyValue, type FieldPath } from '../../library/el/record/index.js';
import { ValueError } from '../../sdk/index.js';
import { expression, fieldPath, group, listOf, oneOf } from '../settings/index.js';
import { editor } from '../stage.js';
import { type Converter, converterTo } from './conversions.js';
import { targetType } from './convert.js';
import { leavesOf, missing, spell } from './fields.js';

export const order = editor({
  key: 'order',
  description: 'Makes the record a flat map or a list of these fields, in this order.',
  settings: group(
    {
      fields: listOf(fieldPath),
      as: oneOf(['map', 'list']).or('map'),
      default: expression('field').optional().about('For a missing field, which is otherwise an error.'),
      defaultType: targetType.optional(),
      ifExtra: oneOf(['error', 'discard']).or('error'),
      discard: listOf(fieldPath).or([]).about('Extra fields that are no error.'),
    },
    'fields',
  ),
  edit({ fields, as, default: fallback, defaultType, ifExtra, discard }, { clock }) {
    const known = new Set([...fields, ...discard].map(({ text }) => text));
    const isKnown = (path: FieldPath): boolean =>
      known.has(path.text) || (path.steps.length > 0 && isKnown(path.parent));
    const convert: Converter = defaultType ? converterTo(defaultType, {}) : copyValue;
    const names = fields.map(({ steps }) => steps.join('.'));
    const twice = names.find((name, index) => names.indexOf(name) < index);
    if (as === 'map' && twice !== undefined) throw new ValueError(`two fields would be named ${twice}`);
    return (record) => {
      const extra = ifExtra === 'error' ? leavesOf(record).filter(({ path }) => !isKnown(path)) : [];
      if (extra.length > 0)
        throw new ValueError(
          `the record has fields that are not listed: ${extra.map(({ path }) => spell(path)).join(', ')}`,
        );
      const values = fields.map((path) => {
        const value = path.get(record);
        if (value !== undefined) return copyValue(value);
        return fallback ? convert(fallback.evaluate(record), clock) : missing(spell(path));
      });
      record.value = as === 'list' ? values : new Map(values.map((value, index) => [names[index] as string, value]));
    };
  },
});
