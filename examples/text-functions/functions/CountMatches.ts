import { aggregate } from 'millrace/sdk';

export const CountMatches = aggregate({
  name: 'CountMatches',
  description: 'How many rows have a value that equals the pattern.',
  params: { value: 'string', pattern: 'string' },
  returns: 'int',
  examples: [
    {
      rows: [
        ['IBM', 'IBM'],
        ['DELL', 'IBM'],
        ['IBM', 'IBM'],
      ],
      result: 2,
    },
  ],
  init: () => ({ matches: 0 }),
  add(state, value, pattern) {
    if (value === pattern) state.matches++;
  },
  remove(state, value, pattern) {
    if (value === pattern) state.matches--;
  },
  merge(state, later) {
    state.matches += later.matches;
  },
  result: (state) => state.matches,
});
