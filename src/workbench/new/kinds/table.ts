import {
  argumentsOf,
  columnsOf,
  paramsOf,
  placeholders,
  sampleResults,
  sampleRow,
  type Template,
} from '../template.js';

export const table: Template = {
  summary: 'any number of rows for each row',
  signature: { usual: 'text:string->part:string', results: 'many' },
  keys: (draft) => `
  params: ${paramsOf(draft)},
  columns: ${columnsOf(draft)},
  examples: [{ args: ${sampleRow(draft)}, result: [[${sampleResults(draft)}]] }],
  process(${argumentsOf(draft, 'ctx')}) {
    // Call emit once for each row, with a value for each column.
    ctx.emit(${placeholders(draft)});
  },`,
};
