import { argumentsOf, type Param, paramsOf, sampleRow, type Template } from '../template.js';

const SIZE: Param = { name: 'size', key: 'size', spec: 'const int', type: 'int' };

export const window: Template = {
  summary: 'decides when rows enter and expire',
  signature: { usual: 'size:int', results: 'none' },
  keys(given) {
    // A whole number called size is the constant that the starting policy reads.
    const isSize = ({ name, spec }: Param): boolean => name === SIZE.name && spec === SIZE.type;
    const draft = { ...given, params: given.params.map((param) => (isSize(param) ? SIZE : param)) };
    const row = sampleRow(draft);
    return `
  params: ${paramsOf(draft)},
  // The oldest row always leaves first. Delete this if others may.
  order: 'fifo',
  // The result lists the rows that are in the window at the end, counted from 0.
  examples: [{ rows: [${row}, ${row}, ${row}], result: [1, 2] }],
  onRow(${argumentsOf(draft, 'ctx', 'row')}) {
    if (ctx.oldest && ctx.size >= ${given.params.some(isSize) ? 'size' : 2}) ctx.expire(ctx.oldest);
    ctx.keep(row);
  },`;
  },
};
