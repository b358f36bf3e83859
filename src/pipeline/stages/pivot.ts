import { childrenOf, copyValue } from '../../library/el/record/index.js';
import { ValueError } from '../../sdk/index.js';
import { fieldPath, flag, group, ifMissing, oneOf, targetPath } from '../settings/index.js';
import { stage } from '../stage.js';
import { isContainer, missing, put, spell, wrongType } from './fields.js';

export const pivot = stage({
  key: 'pivot',
  description: 'Makes a record of each member of a list or map.',
  settings: group(
    {
      field: fieldPath,
      into: targetPath.optional().about('Where the member goes. The default is in place of the list.'),
      nameInto: targetPath.optional().about("Where the member's name goes."),
      copyFields: flag.or(true).about('If false, the member is the whole record.'),
      ifMissing: ifMissing.or('error'),
      ifEmpty: oneOf(['error', 'continue', 'drop']).or('error'),
    },
    'field',
  ),
  build({ field, into = field, nameInto, copyFields, ifMissing: whenMissing, ifEmpty }, ctx) {
    const { emit } = ctx;
    return {
      process(record) {
        const value = field.get(record);
        if (value === undefined) return whenMissing === 'error' ? missing(spell(field)) : emit(record);
        if (!isContainer(value)) wrongType(field, value, 'a list or a map');
        const members = childrenOf({ path: field, value });
        if (members.length === 0) {
          if (ifEmpty === 'error') throw new ValueError(`${spell(field)} is empty. See the setting "ifEmpty"`);
          return ifEmpty === 'drop' ? ctx.drop() : emit(record);
        }
        // Without the list, copying the rest for each member takes linear time.
        const rest = record.copy();
        if (into.text === field.text) field.set(rest, null);
        else field.remove(rest);
        const records = members.map((member, index) => {
          const each = rest.copy(
            copyFields ? copyValue(rest.value) : copyValue(member.value),
            `${record.id}::${index}`,
          );
          if (copyFields) put(each, into, copyValue(member.value));
          if (nameInto) put(each, nameInto, String(Array.isArray(value) ? (field.last ?? '') : member.path.last));
          return each;
        });
        for (const each of records) emit(each);
      },
    };
  },
});
