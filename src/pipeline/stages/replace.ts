import { expression, fieldPattern, group, ifMissing, pairsOf } from '../settings/index.js';
import { editor } from '../stage.js';
import { findAll } from './fields.js';
import { assign } from './set.js';

export const replace = editor({
  key: 'replace',
  description: 'Replaces the values of existing fields. The expression sees each through the f: functions.',
  settings: group(
    { fields: pairsOf(fieldPattern, expression('field', 'field')), ifMissing: ifMissing.or('continue') },
    'fields',
  ),
  edit: (settings) => (record) => {
    for (const [pattern, value] of settings.fields) {
      for (const field of findAll([pattern], record, settings.ifMissing))
        assign(record, field.path, value.evaluate(record, { field }));
    }
  },
});
