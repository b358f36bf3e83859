import { charsetOf } from '../../library/el/charsets.js';
import { FIELD_TYPES, type FoundField, type PipelineRecord, typeOf } from '../../library/el/record/index.js';
import { datePattern, zoneOf } from '../../library/shared/time/index.js';
import { messageOf, ValueError } from '../../sdk/index.js';
import { fieldPattern, group, listOf, oneOf, orByPath, pairsOf, text, whole } from '../settings/index.js';
import { editor } from '../stage.js';
import { type Converter, converterTo, ROUNDINGS, TARGET_TYPES } from './conversions.js';
import { leavesOf, spell } from './fields.js';

interface Conversion {
  readonly finders: readonly { find(record: PipelineRecord): FoundField[] }[];
  readonly change: Converter;
}

export const targetType = oneOf(TARGET_TYPES);

const conversion = group({
  fields: listOf(fieldPattern).optional(),
  ofType: oneOf(FIELD_TYPES).optional().about('In place of "fields": every field of this type.'),
  to: targetType,
  format: text
    .map((pattern) => datePattern(pattern))
    .optional()
    .about('A date pattern. The default is ISO 8601.'),
  zone: text.map((id) => zoneOf(id)).optional(),
  locale: text.optional().about('How numbers are spelt, such as de-DE. The default follows the file.'),
  scale: whole(0, 80).optional(),
  rounding: oneOf(ROUNDINGS).optional(),
  encoding: text.map((name) => charsetOf(name)).optional(),
}).map(({ fields, ofType, to, ...how }): Conversion => {
  if (!fields === !ofType) throw new ValueError('give either "fields" or "ofType"');
  const find = (record: PipelineRecord) => leavesOf(record).filter(({ value }) => typeOf(value) === ofType);
  return { finders: fields ?? [{ find }], change: converterTo(to, how) };
});

export const convert = editor({
  key: 'convert',
  description: 'Changes the types of fields. Those that are missing are skipped.',
  settings: orByPath(
    listOf(conversion),
    pairsOf(fieldPattern, targetType).map((pairs) =>
      pairs.map(([pattern, to]): Conversion => ({ finders: [pattern], change: converterTo(to, {}) })),
    ),
  ),
  edit(conversions, { clock }) {
    const steps = conversions.flatMap(({ finders, change }) => finders.map((finder) => ({ finder, change })));
    return (record) => {
      for (const { finder, change } of steps) {
        for (const { path, value } of finder.find(record)) {
          try {
            path.set(record, change(value, clock, record.decimalCommas));
          } catch (error) {
            throw new ValueError(`${spell(path)}: ${messageOf(error)}`);
          }
        }
      }
    };
  },
});
