import { bare } from '../../library/el/record/index.js';
import { ValueError } from '../../sdk/index.js';
import { fieldPath, flag, group, ifMissing, listOf, regex, targetPath } from '../settings/index.js';
import { editor } from '../stage.js';
import { put, spell, textAt } from './fields.js';

export const split = editor({
  key: 'split',
  description: 'Cuts a text into several fields.',
  settings: group({
    field: fieldPath,
    separator: regex,
    into: listOf(targetPath),
    rest: targetPath.optional().about('A list for further pieces. By default they stay in the last field.'),
    keepOriginal: flag.or(false),
    ifTooFew: ifMissing.or('error').about('With "continue", the remaining fields are null.'),
  }),
  edit:
    ({ field, separator, into, rest, keepOriginal, ifTooFew }) =>
    (record) => {
      const isAbsent = ifTooFew === 'continue' && bare(field.get(record) ?? null) === null;
      const pieces = isAbsent ? [] : separator.split(textAt(field, record), rest ? 0 : into.length);
      if (pieces.length < into.length && ifTooFew === 'error')
        throw new ValueError(`${spell(field)} has only ${pieces.length} of ${into.length} pieces`);
      for (const [index, path] of into.entries()) put(record, path, pieces[index] ?? null);
      const hasRest = rest !== undefined && pieces.length > into.length;
      if (hasRest) put(record, rest, pieces.slice(into.length));
      const isOverwritten = into.some(({ text }) => text === field.text) || (hasRest && rest.text === field.text);
      if (!keepOriginal && !isOverwritten) field.remove(record);
    },
});
