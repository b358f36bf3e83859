import type { Template } from '../template.js';

export const mapReduce: Template = {
  summary: 'a batch job of a mapper, a combiner and a reducer',
  keys: () => `
  input: { line: 'string' },
  key: { word: 'string' },
  value: { count: 'long' },
  output: { word: 'string', count: 'long' },
  examples: [{ input: [{ line: 'b a b' }], output: [{ word: 'a', count: 1 }, { word: 'b', count: 2 }] }],
  mapper(ctx, { line }) {
    for (const word of line.match(/\\S+/g) ?? []) ctx.write({ word }, { count: 1 });
  },
  // Optional. It shrinks a key's values early, so that fewer are sorted.
  combiner: (_key, values) => ({ count: values.reduce((sum, { count }) => sum + count, 0) }),
  reducer(ctx, { word }, values) {
    ctx.emit({ word, count: values.reduce((sum, { count }) => sum + count, 0) });
  },`,
};
