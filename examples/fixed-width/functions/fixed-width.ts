import {
  Decimal,
  extractor,
  isNumeric,
  lineReader,
  outputer,
  splitAtLines,
  storageHandler,
  type TableField,
} from 'millrace/sdk';

const format = {
  name: 'fixedWidth',
  extensions: ['.txt'],
  options: { widths: 'string' },
  examples: [
    {
      columns: { item: 'string', count: 'int' },
      options: { widths: '5,3' },
      file: 'tea   12\njam     \n',
      rows: [
        ['tea', 12],
        ['jam', null],
      ],
    },
  ],
} as const;

/** Each field with its place in a line. */
function layOut(fields: readonly TableField[], option: string) {
  const widths = option.split(',').map(Number);
  if (widths.length !== fields.length || !widths.every((width) => Number.isInteger(width) && width > 0)) {
    throw new Error(`widths must be ${fields.length} whole numbers, one for each column`);
  }
  let end = 0;
  return fields.map((field, index) => {
    const width = widths[index] ?? 0;
    end += width;
    return { ...field, width, start: end - width, end };
  });
}

function parse(cell: string, { name, type }: TableField): unknown {
  if (cell === '' || !isNumeric(type)) return cell || null;
  if (!/^-?\d+(\.\d+)?$/.test(cell)) throw new Error(`${name} is no number: ${cell}`);
  return type === 'decimal' ? new Decimal(cell) : type === 'long' ? BigInt(cell) : Number(cell);
}

export const fixedWidth = storageHandler({
  name: 'fixedWidth',
  description: 'Texts to the left and numbers to the right, in columns of the given widths. Blank is null.',
  extractor: extractor({
    ...format,
    // Each line stands by itself, so workers may share a large file.
    split: splitAtLines,
    open(ctx) {
      const columns = layOut(ctx.fields, ctx.options.widths);
      return lineReader(ctx, (line) =>
        columns.map((column) => parse(line.slice(column.start, column.end).trim(), column)),
      );
    },
  }),
  outputer: outputer({
    ...format,
    open(ctx) {
      const columns = layOut(ctx.fields, ctx.options.widths);
      return {
        write(row) {
          const cells = columns.map(({ name, type, scale, width }) => {
            const value = row[name] ?? '';
            const text = Decimal.isDecimal(value) ? value.toFixed(scale) : String(value);
            if (text.length > width || /[\r\n]/.test(text))
              throw new Error(`${name} does not fit ${width} characters: ${text}`);
            return isNumeric(type) ? text.padStart(width) : text.padEnd(width);
          });
          ctx.write(`${cells.join('')}\n`);
        },
      };
    },
  }),
});
