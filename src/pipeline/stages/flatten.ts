import {
  childOf,
  childrenOf,
  copyValue,
  type FieldMap,
  FieldPath,
  type FoundField,
  isMap,
  setEntry,
} from '../../library/el/record/index.js';
import { ValueError } from '../../sdk/index.js';
import { fieldPattern, flag, group, listOf, oneOf, targetPath, text } from '../settings/index.js';
import { editor } from '../stage.js';
import { fieldsWithin, findAll, isContainer, putDeep, removeAll, rootOf, spell, wrongType } from './fields.js';

export const flatten = editor({
  key: 'flatten',
  description:
    'Turns nested maps and lists into one map, with names such as a.b.0. "flatten: /" does the whole record.',
  settings: group(
    {
      fields: listOf(fieldPattern).optional(),
      separator: text.or('.'),
      into: targetPath.optional().about('A map for the results. By default each field is flattened in place.'),
      keepOriginals: flag.or(false),
      ifExists: oneOf(['error', 'replace', 'continue']).or('error'),
    },
    'fields',
  ),
  edit({ fields, separator, into, keepOriginals, ifExists }) {
    function addLeaves(field: FoundField, target: FieldMap): FieldMap {
      for (const { path, value } of fieldsWithin(field)) {
        // An empty map or list has no leaves, and stays so that it is not lost.
        if (isContainer(value) && childrenOf({ path: FieldPath.ROOT, value }).length > 0) continue;
        const name = path.steps.slice(field.path.steps.length).join(separator);
        const exists = childOf(target, name) !== undefined;
        if (exists && ifExists === 'error') throw new ValueError(`${spell(path)} would replace another field, ${name}`);
        if (!exists || ifExists === 'replace') setEntry(target, name, copyValue(value));
      }
      return target;
    }

    return (record) => {
      const found = (fields ? findAll(fields, record, 'error') : [rootOf(record)]).filter(({ value }) =>
        isContainer(value),
      );
      if (!into) {
        for (const field of found) field.path.set(record, addLeaves(field, new Map()));
        return;
      }
      if (!keepOriginals)
        removeAll(
          record,
          found.map(({ path }) => path),
        );
      const target = into.get(record) ?? new Map();
      if (!isMap(target)) wrongType(into, target, 'a map');
      for (const field of found) addLeaves(field, target);
      putDeep(record, into, target);
    };
  },
});
