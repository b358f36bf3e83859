import {
  argumentsOf,
  columnsOf,
  paramsOf,
  placeholders,
  sampleResults,
  sampleRow,
  type Template,
} from '../template.js';

export const streamProcessor: Template = {
  summary: 'a step with state and timers',
  signature: { usual: 'value:double->smoothed:double', results: 'many' },
  keys: (draft) => `
  params: ${paramsOf(draft)},
  columns: ${columnsOf(draft)},
  examples: [{ rows: [${sampleRow(draft)}], result: [[${sampleResults(draft)}]] }],
  // Each partition gets its own state, and snapshots save it.
  init: () => ({ seen: 0 }),
  process(${argumentsOf(draft, 'ctx', 'row')}) {
    ctx.state.seen++;
    // Emit the row now, later or never. For later, keep it in the state, call ctx.schedule(time) and add onTimer.
    ctx.emit(${['row', placeholders(draft)].filter(Boolean).join(', ')});
  },`,
};
