import { type Field, mapping, type Template, ValueError } from '../../sdk/index.js';
import { openCsvWriter } from '../csv/writer.js';
import { CSV_OPTIONS, columnAt, csvDecoder } from './csv-decoder.js';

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
  description:
    'A line of delimited values for each event, by the names in a header or else in the order of the attributes.',
  contentType: 'text/csv',
  options: CSV_OPTIONS,
  decoder: csvDecoder,
  encoder({ stream, fields, templates, setHeading, options }) {
    let text = '';
    const write = (data: string | Uint8Array): void => {
      text += data;
    };
    const columns = templates ? columnsOf(fields, templates) : fields;
    const writer = openCsvWriter(
      { name: stream, fields: columns, options: { ...options, header: options.header ?? false }, write },
      ',',
    );
    if (options.header) setHeading(text);
    return (event) => {
      text = '';
      writer.write(event);
      return text;
    };
  },
});
