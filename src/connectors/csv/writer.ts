import { isNumeric, type OptionsOf, type OutputerContext, type TableField, type Writer } from '../../sdk/index.js';
import { isText } from '../values/read.js';
import { type Speller, textSpeller } from '../values/write.js';
import { type DIALECT_OPTIONS, delimiterOf, NULL_CELL, withGuard } from './dialect.js';

/** Without it, spreadsheets read UTF-8 as the local code page. */
const BYTE_ORDER_MARK = '\ufeff';

export function openCsvWriter(ctx: OutputerContext<OptionsOf<typeof DIALECT_OPTIONS>>, usualDelimiter: string): Writer {
  const { header = true, spreadsheet = false } = ctx.options;
  const delimiter = delimiterOf(ctx.options.delimiter ?? usualDelimiter);
  // Quotes keep a text from being read back as null, trimmed or split.
  const delimiterPattern = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const needsQuotes = new RegExp(`["\\r\\n${delimiterPattern}]|^(?:$|\\s|\\\\N$)|\\s$`);
  const quote = (text: string): string => (needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const guard = (text: string): string => (spreadsheet ? withGuard(text) : text);

  function cellSpeller({ type, scale }: TableField): Speller {
    const spell = textSpeller(type, scale);
    if (isNumeric(type) && ctx.options.decimal === ',') return (value) => quote(spell(value).replace('.', ','));
    if (isNumeric(type) && !/[\w.+-]/.test(delimiter)) return spell;
    if (!spreadsheet || !isText(type)) return (value) => quote(spell(value));
    // A negative number in a column of any type is no formula.
    return (value) =>
      quote(typeof value === 'number' || typeof value === 'bigint' ? spell(value) : guard(spell(value)));
  }

  const columns = ctx.fields.map((field, index) => ({
    name: field.name,
    lead: index > 0 ? delimiter : '',
    spell: cellSpeller(field),
  }));
  const allNull = columns.map(() => NULL_CELL).join(delimiter);

  if (spreadsheet) ctx.write(BYTE_ORDER_MARK);
  if (header) ctx.write(`${columns.map(({ name }) => quote(guard(name))).join(delimiter)}\n`);
  return {
    write(row) {
      let line = '';
      for (const { name, lead, spell } of columns) {
        const value = row[name];
        line += value === null || value === undefined ? lead : lead + spell(value);
      }
      // A line of nothing but delimiters would be read as a blank one.
      ctx.write(`${line.length < columns.length ? allNull : line}\n`);
    },
  };
}
