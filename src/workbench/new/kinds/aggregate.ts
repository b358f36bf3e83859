import { isNumeric } from '../../../sdk/index.js';
import { argumentsOf, paramsOf, sampleOf, sampleRow, type Template } from '../template.js';

export const aggregate: Template = {
  summary: 'one value for a group of rows, in any window',
  signature: { usual: 'value:double->long', results: 'one' },
  keys(draft) {
    const type = draft.results[0]?.type ?? 'long';
    const counts = isNumeric(type) && type !== 'decimal';
    return `
  params: ${paramsOf(draft)},
  returns: '${type}',
  examples: [{ rows: [${sampleRow(draft)}, ${sampleRow(draft)}], result: ${counts ? 2 : sampleOf(type)} }],
  // Each group gets its own state, which changes in place. So far this only counts rows.
  init: () => ({ count: 0 }),
  add(${argumentsOf(draft, 'state')}) {
    state.count++;
  },
  // These two only make windows faster. Delete one that you cannot write exactly.
  remove(${argumentsOf(draft, 'state')}) {
    state.count--;
  },
  merge(state, later) {
    state.count += later.count;
  },
  result: (state) => ${counts ? 'state.count' : `(state.count > 0 ? ${sampleOf(type)} : null)`},`;
  },
};
