import { aggregate } from 'millrace/sdk';

export const median = aggregate({
  name: 'stats:median',
  description: 'The middle value, or the mean of the two in the middle.',
  params: { value: 'double' },
  returns: 'double',
  examples: [{ rows: [[9], [1], [4], [2]], result: 3 }],
  init: (): number[] => [],
  add(sorted, value) {
    sorted.splice(sorted.findLastIndex((other) => other <= value) + 1, 0, value);
  },
  // Optional. Without it, the engine recounts the window whenever a row leaves.
  remove(sorted, value) {
    sorted.splice(sorted.indexOf(value), 1);
  },
  result(sorted) {
    const lower = sorted[Math.ceil(sorted.length / 2) - 1];
    const upper = sorted[Math.floor(sorted.length / 2)];
    return lower === undefined || upper === undefined ? null : (lower + upper) / 2;
  },
});
