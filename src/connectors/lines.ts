import { type Definition, extractor, lineReader, outputer, plainText, ValueError } from '../sdk/index.js';
import { LENGTH_OPTION, withinMaxLength } from './values/max-length.js';
import { ValueReader } from './values/read.js';

const lines = { name: 'lines', description: 'Plain text, with one value on each line.' };

export const lineFormats: Definition[] = [
  extractor({
    ...lines,
    options: LENGTH_OPTION,
    infer: () => ({ fields: [{ name: 'text', type: 'string' }] }),
    open(ctx) {
      const [field, other] = ctx.fields;
      if (!field || other) throw new ValueError(`the format lines fills one column, not ${ctx.fields.length}`);
      const convert = new ValueReader({}).json(field.type);
      return lineReader(
        ctx,
        withinMaxLength(ctx.options, (line) => [convert(line)]),
        { keepBlank: true },
      );
    },
  }),
  outputer({
    ...lines,
    options: { 'field?': 'string' },
    open(ctx) {
      const name = ctx.options.field ?? (ctx.fields.length === 1 ? ctx.fields[0]?.name : undefined) ?? 'text';
      return {
        write(row) {
          const value = Object.hasOwn(row, name) ? (row[name] ?? null) : null;
          if (value === null) throw new ValueError(`there is no value in ${name} to write as a line`);
          ctx.write(`${plainText(value)}\n`);
        },
      };
    },
  }),
];
