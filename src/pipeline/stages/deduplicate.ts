import { createHash } from 'node:crypto';
import { entriesOf, isMap, typeOf, type Value, valueToJson } from '../../library/el/record/index.js';
import { fieldPattern, group, listOf, whole } from '../settings/index.js';
import { stage } from '../stage.js';
import { findAll, rootOf } from './fields.js';

/** Longer keys are remembered by their hash. */
const LONGEST_KEY = 64;

export const deduplicate = stage({
  key: 'deduplicate',
  description: 'Passes the first of equal records. The others go to the lane "duplicates", or are dropped.',
  settings: group(
    {
      fields: listOf(fieldPattern).optional().about('The default is the whole record.'),
      records: whole(1, 16_000_000).or(1_000_000).about('How many distinct records are remembered.'),
      seconds: whole(0).or(0).about('For how long. 0 is for ever.'),
    },
    'fields',
  ),
  lanes: () => ['', 'duplicates'],
  spareLanes: ['duplicates'],
  build({ fields, records, seconds }, ctx) {
    const [unique, duplicate] = [ctx.emit, ctx.lane('duplicates')];
    const seen = new Map<string, number>();
    // One iterator serves the whole run: a new one would walk over all the deleted entries each time.
    const oldest = seen.keys();
    return {
      state: {
        signature: `deduplicate ${fields?.map(({ text }) => text).join() ?? ''}`,
        save: () => (seen.size > 0 ? [...seen] : undefined),
        load(saved: [string, number][]) {
          for (const [key, time] of saved.slice(-records)) seen.set(key, time);
        },
      },
      process(record) {
        const found = fields ? findAll(fields, record, 'error') : [rootOf(record)];
        const text = found.map(({ value }) => keyOf(value)).join();
        const key = text.length > LONGEST_KEY ? createHash('sha256').update(text).digest('base64') : text;
        const now = seconds > 0 ? ctx.clock.now() : 0;
        const last = seen.get(key);
        if (last !== undefined && (seconds === 0 || now - last < seconds * 1000)) return duplicate(record);
        seen.delete(key);
        seen.set(key, now);
        if (seen.size > records) seen.delete(oldest.next().value as string);
        unique(record);
      },
    };
  },
});

/** Equal for equal values of one type, whatever the order of a map's names. */
function keyOf(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(keyOf).join()}]`;
  if (!isMap(value)) return typeOf(value) + valueToJson(value);
  const members = entriesOf(value).map(([name, member]) => JSON.stringify(name) + keyOf(member));
  return `{${members.sort().join()}}`;
}
