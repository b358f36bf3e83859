import { connectors } from '../../dist/connectors/index.js';

const find = (kind, name) => connectors.find((each) => each.kind === kind && each.name === name);
const fieldsOf = (schema) => Object.entries(schema).map(([name, type]) => ({ name, type }));

/** Reads a text, or its pieces, with a built-in extractor. Each error is `line: message`. */
export function read(format, schema, pieces, options = {}) {
  const result = { rows: [], lines: [], errors: [] };
  const reader = find('extractor', format).open({
    fields: fieldsOf(schema),
    options,
    emit(values, line) {
      result.rows.push(values);
      result.lines.push(line);
    },
    reject: (message, line) => result.errors.push(`${line}: ${message}`),
  });
  for (const piece of [pieces].flat()) reader.read(piece);
  reader.end();
  return result;
}

/** Writes rows, each an array of values, with a built-in outputer. */
export function write(format, schema, rows, options = {}) {
  const parts = [];
  const fields = fieldsOf(schema);
  const writer = find('outputer', format).open({ name: 'Out', fields, options, write: (data) => parts.push(data) });
  for (const row of rows) writer.write(Object.fromEntries(fields.map(({ name }, index) => [name, row[index]])));
  writer.end?.();
  return parts.join('');
}
