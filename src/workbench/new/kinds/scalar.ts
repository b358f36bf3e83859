import { argumentsOf, paramsOf, placeholders, sampleResults, sampleRow, type Template } from '../template.js';

export const scalar: Template = {
  summary: 'one value for each row',
  signature: { usual: 'text:string->string', results: 'one' },
  keys: (draft) => `
  params: ${paramsOf(draft)},
  returns: '${draft.results[0]?.type}',
  examples: [{ args: ${sampleRow(draft)}, result: ${sampleResults(draft)} }],
  call(${argumentsOf(draft)}) {
    // Work out the result here. A null argument gives null without a call, unless its type ends in "?".
    return ${placeholders(draft)};
  },`,
};
