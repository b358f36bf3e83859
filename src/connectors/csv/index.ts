import { type Definition, extractor, outputer } from '../../sdk/index.js';
import { DIALECT_OPTIONS } from './dialect.js';
import { CsvReader, READ_OPTIONS } from './reader.js';
import { openCsvWriter } from './writer.js';

function delimited(name: string, description: string, delimiter: string): Definition[] {
  const format = { name, description, extensions: [name] };
  return [
    extractor({
      ...format,
      options: READ_OPTIONS,
      open: (ctx) => new CsvReader(ctx, delimiter),
      infer: async (sample) => (await import('./infer.js')).inferColumns(sample, delimiter),
      split: async (ctx) => (await import('./cuts.js')).cutBetweenRecords(ctx, delimiter),
    }),
    outputer({ ...format, options: DIALECT_OPTIONS, open: (ctx) => openCsvWriter(ctx, delimiter) }),
  ];
}

export const delimitedFormats = [
  ...delimited('csv', 'Comma-separated values with a header.', ','),
  ...delimited('tsv', 'Tab-separated values with a header.', '\t'),
];
