import { checkerFor, type Extractor, type FormatExample, type Outputer, readOptions } from '../../sdk/index.js';
import { parseColumns } from '../../sdk/params.js';
import { checkEach } from '../callee.js';
import { type Check, note } from '../report.js';

/** An example's parts as a format gets them. */
export function partsOf(format: Extractor | Outputer, { columns, options = {}, file, rows }: FormatExample) {
  const fields = parseColumns(columns);
  const checkRow = (row: readonly unknown[]): unknown[] => {
    if (row.length !== fields.length) throw new Error(`a row has ${row.length} values for ${fields.length} columns`);
    return fields.map(({ type }, index) => checkerFor(type)(row[index]));
  };
  return {
    fields,
    options: readOptions(format.options, Object.entries(options)),
    bytes: Buffer.from(file),
    rows: rows.map(checkRow),
    checkRow,
  };
}

/** Only an example can say which columns a format expects. */
export async function checkFormat(
  { examples }: Extractor | Outputer,
  tryOne: (example: FormatExample) => Promise<string[]>,
): Promise<Check[]> {
  return examples.length > 0 ? checkEach(examples, tryOne) : [note('not run, as it has no examples')];
}
