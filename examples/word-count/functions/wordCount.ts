import { mapReduce } from 'millrace/sdk';

const total = (values: { count: number }[]) => values.reduce((sum, { count }) => sum + count, 0);

export const wordCount = mapReduce({
  name: 'wordCount',
  description: 'How often each word occurs, whatever its case.',
  input: { line: 'string' },
  key: { word: 'string' },
  value: { count: 'long' },
  output: { word: 'string', count: 'long' },
  examples: [
    {
      input: [{ line: 'Wheel, water, wheel.' }],
      output: [
        { word: 'water', count: 1 },
        { word: 'wheel', count: 2 },
      ],
    },
  ],

  mapper(ctx, { line }) {
    for (const word of line.toLowerCase().match(/\p{L}+/gu) ?? []) ctx.write({ word }, { count: 1 });
  },
  combiner: (_key, values) => ({ count: total(values) }),
  reducer: (ctx, { word }, values) => ctx.emit({ word, count: total(values) }),

  async driver({ args, run, query }) {
    await run({ input: args, output: 'word_counts' });
    return query('SELECT * FROM word_counts ORDER BY count DESC, word LIMIT 3');
  },
});
