import { bare } from '../../library/el/record/index.js';
import { javaRegex } from '../../library/shared/regex/index.js';
import { ValueError } from '../../sdk/index.js';
import { flag, group, listOf, secretPattern, text, whole } from '../settings/index.js';
import { editor } from '../stage.js';
import { findAll, wrongType } from './fields.js';

const hidden = (value: string): string => 'x'.repeat(value.length);

const masking = group(
  {
    fields: listOf(secretPattern),
    length: whole(0, 1000).optional().about('This many x, however long the text is.'),
    pattern: text.optional().about('Such as xxx-xx-####, in which # shows the character.'),
    regex: text.optional().about('Must match the whole text.'),
    show: listOf(whole(1)).or([]).about('The groups of "regex" that stay.'),
    showUnmatched: flag.or(false).about('Leaves a text that "regex" does not match as it is.'),
  },
  'fields',
).map(({ fields, length, pattern, regex, show, showUnmatched }) => {
  if ([length, pattern, regex].filter((each) => each !== undefined).length > 1)
    throw new ValueError('give only one of "length", "pattern" and "regex"');
  if (length !== undefined) return { fields, hide: () => 'x'.repeat(length) };
  if (pattern !== undefined)
    return {
      fields,
      hide: (value: string) => pattern.slice(0, value.length).replace(/#/g, (_, at) => value.charAt(at)),
    };
  return { fields, hide: regex === undefined ? hidden : byGroups(regex, show, showUnmatched) };
});

function byGroups(source: string, show: readonly number[], showUnmatched: boolean): (value: string) => string {
  const pattern = javaRegex(source);
  const absent = show.find((number) => number > pattern.groupCount);
  if (absent) throw new ValueError(`the regex has no group ${absent}`);
  return (value) => {
    const spans = pattern.groupSpans(value, show);
    if (!spans) return showUnmatched ? value : hidden(value);
    return spans.reduce(
      (masked, [start, end]) => masked.slice(0, start) + value.slice(start, end) + masked.slice(end),
      hidden(value),
    );
  };
}

export const mask = editor({
  key: 'mask',
  description: 'Hides text behind x. A field that is not text makes an error record.',
  settings: listOf(masking),
  hides: () => true,
  edit: (maskings) => (record) => {
    for (const { fields, hide } of maskings) {
      for (const { path, value } of findAll(fields, record)) {
        if (typeof value === 'string') path.set(record, hide(value));
        else if (bare(value) !== null) wrongType(path, value, 'text');
      }
    }
  },
});
