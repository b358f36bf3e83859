import type { Value } from '../../library/el/record/index.js';
import { messageOf, parseJson, ValueError } from '../../sdk/index.js';
import { fieldPath, flag, group, targetPath } from '../settings/index.js';
import { editor } from '../stage.js';
import { put, spell, textAt } from './fields.js';

const CONTROL = /(?![\t\r\n])\p{Cc}/gu;

export const parseJsonField = editor({
  key: 'parseJson',
  description: 'Parses the JSON in a text field.',
  settings: group({ field: fieldPath, into: targetPath.optional(), removeControlCharacters: flag.or(false) }, 'field'),
  edit:
    ({ field, into = field, removeControlCharacters }) =>
    (record) => {
      const text = textAt(field, record);
      let value: unknown;
      try {
        value = parseJson(removeControlCharacters ? text.replace(CONTROL, '') : text, false);
      } catch (error) {
        throw new ValueError(`${spell(field)} is not JSON: ${messageOf(error)}`);
      }
      put(record, into, value as Value);
    },
});
