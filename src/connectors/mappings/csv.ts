import { type Field, mapping, type Template, ValueError } from '../../sdk/index.js';
import { delimiterOf, NULL_CELL } from '../csv/dialect.js';
import { BAD_QUOTE, BARE, Splitter } from '../csv/splitter.js';
import { openCsvWriter } from '../csv/writer.js';
import { eventTaker } from './values.js';

function columnAt(text: string): number {
  if (/^\d{1,4}$/.test(text.trim())) return Number(text);
  throw new ValueError(`a column is given by its position, from 0, not as "${text}"`);
}

/** `@payload(price='0', symbol='1')` gives each attribute its column, and `@payload('{{b}}', '{{a}}')` lists them. */
function columnsOf(fields: readonly Field[], templates: readonly (Template & { key: string | undefined })[]): Field[] {
  const placed = templates.map(({ key, texts, fields: [named] }, index) => {
    const field =
      key === undefined
        ? texts.join('') === '' && texts.length === 2 && named
        : fields.find(({ name }) => name === key);
    if (!field) throw new ValueError("@payload gives attributes their columns, as in @payload(price='0', symbol='1')");
    return { field, at: key === undefined ? index : columnAt(texts.join('')) };
  });
  placed.sort((a, b) => a.at - b.at);
  if (placed.some(({ at }, index) => at !== index))
    throw new ValueError('@payload must use each column from 0 on once');
  return placed.map(({ field }) => field);
}

export const csvMapping = mapping({
  name: 'csv',
  description: 'A line of delimited values for each event, in the order of the attributes.',
  contentType: 'text/csv',
  options: {
    'delimiter?': 'string',
    'header?': 'bool',
    'header.present?': 'bool',
    'fail.on.unknown.attribute?': 'bool',
    'event.grouping.enabled?': 'bool',
  },
  decoder(ctx) {
    const { delimiter = ',', header = false, 'fail.on.unknown.attribute': isStrict = true } = ctx.options;
    const hasHeader = ctx.options['header.present'] ?? header;
    const splitter = new Splitter(delimiterOf(delimiter), true);
    const columns = ctx.paths?.map(columnAt) ?? ctx.fields.map((_, index) => index);
    const width = Math.max(-1, ...columns) + 1;
    const take = eventTaker<string>({ ...ctx, options: { 'fail.on.missing.attribute': false } }, (text, index) => {
      const column = columns[index] ?? 0;
      if (column >= splitter.count) return null;
      const cell = splitter.cell(text, column);
      return splitter.styles[column] === BARE && (cell === '' || cell === NULL_CELL) ? null : cell;
    });
    // Where a file is read line by line, only its first message has the header, so that is known by its names.
    const names = ctx.fields.map(({ name }) => name.toLowerCase());
    const isHeader = (text: string): boolean =>
      columns.every((column, index) => splitter.cell(text, column).toLowerCase() === names[index]);
    return (text) => {
      for (let at = 0, next = 0; at < text.length; at = next) {
        next = splitter.split(text, at, true);
        if (next === BAD_QUOTE) throw new ValueError('a quote is not closed, or is closed in the middle of a cell');
        if (splitter.isBlankFrom(0) || (hasHeader && at === 0 && (next < text.length || isHeader(text)))) continue;
        const line = text.slice(at, next);
        if ((isStrict && splitter.count < width) || (!ctx.paths && !splitter.isBlankFrom(width)))
          ctx.reject(
            new ValueError(`expected ${width} cells, got ${splitter.count}, with the delimiter "${delimiter}"`),
            line,
          );
        else take(text, line);
      }
    };
  },
  encoder({ stream, fields, templates, setHeading, options: { delimiter = ',', header = false } }) {
    let text = '';
    const write = (data: string | Uint8Array): void => {
      text += data;
    };
    const columns = templates ? columnsOf(fields, templates) : fields;
    const writer = openCsvWriter({ name: stream, fields: columns, options: { delimiter, header }, write }, ',');
    if (header) setHeading(text);
    return (event) => {
      text = '';
      writer.write(event);
      return text;
    };
  },
});
