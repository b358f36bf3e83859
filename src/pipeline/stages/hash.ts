import { createHash } from 'node:crypto';
import { textOf } from '../../library/el/coercions.js';
import { bare, type FoundField, typeOf } from '../../library/el/record/index.js';
import { ValueError } from '../../sdk/index.js';
import { group, ifMissing, listOf, oneOf, secretPattern, targetPath, text } from '../settings/index.js';
import { editor } from '../stage.js';
import { findAll, isContainer, leavesOf, put, wrongType } from './fields.js';
import { murmur3 } from './murmur3.js';

const hashing = group(
  {
    fields: listOf(secretPattern).optional().about('The default is the whole record.'),
    with: oneOf(['md5', 'sha1', 'sha256', 'sha512', 'murmur3_128']).or('sha256'),
    into: targetPath.optional().about('A field for one hash of them all. By default each is hashed in place.'),
    attribute: text.optional().about('The same, as a header attribute.'),
    separator: text.or('').about('Hashed after each field.'),
    ifMissing: ifMissing.or('error'),
  },
  'fields',
).map((settings) => {
  if (settings.fields || settings.into || settings.attribute !== undefined) return settings;
  throw new ValueError('give "fields", or "into" for a hash of the whole record');
});

export const hash = editor({
  key: 'hash',
  description: 'Hashes fields, in place or into another field, as hexadecimal text.',
  settings: listOf(hashing),
  hides: (hashings) => hashings.some(({ fields }) => fields !== undefined),
  edit: (hashings) => (record) => {
    for (const { fields, with: algorithm, into, attribute, separator, ifMissing: whenMissing } of hashings) {
      const digest = (found: readonly FoundField[]): string => {
        const bytes = Buffer.concat(found.flatMap((field) => [bytesOf(field), Buffer.from(separator)]));
        return algorithm === 'murmur3_128' ? murmur3(bytes) : createHash(algorithm).update(bytes).digest('hex');
      };
      const found = fields
        ? findAll(fields, record, whenMissing)
        : leavesOf(record).sort((a, b) => (a.path.text < b.path.text ? -1 : 1));
      if (!into && attribute === undefined) {
        for (const field of found) if (bare(field.value) !== null) field.path.set(record, digest([field]));
      } else if (found.length > 0) {
        const result = digest(found);
        if (into) put(record, into, result);
        if (attribute !== undefined) record.setAttribute(attribute, result);
      }
    }
  },
});

const WIDTHS: Readonly<Record<string, number>> = { BOOLEAN: 1, BYTE: 1, CHAR: 2, SHORT: 2, INTEGER: 4 };

/** As StreamSets spells them, so that old hashes still match: text in UTF-8, and numbers and dates little-endian. */
function bytesOf({ path, value: field }: FoundField): Uint8Array {
  if (isContainer(field)) wrongType(path, field, 'a single value');
  const [type, value] = [typeOf(field), bare(field)];
  if (value === null) return Uint8Array.of(1);
  if (value instanceof Uint8Array) return value;
  if (type === 'STRING' || type === 'DECIMAL') return Buffer.from(textOf(field, ''));
  const bytes = Buffer.alloc(8);
  if (type === 'FLOAT') return bytes.subarray(0, bytes.writeFloatLE(Number(value)));
  if (type === 'DOUBLE') return bytes.subarray(0, bytes.writeDoubleLE(Number(value)));
  const number = typeof value === 'string' ? value.charCodeAt(0) : value;
  bytes.writeBigInt64LE(typeof number === 'bigint' ? number : BigInt(Number(number)));
  return bytes.subarray(0, WIDTHS[type]);
}
