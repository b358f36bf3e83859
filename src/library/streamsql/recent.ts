import { window } from '../../sdk/index.js';

/** What a side of a join holds. */
export const recent = {
  tuples: window({
    name: 'TUPLES',
    description: 'The last `size` tuples.',
    params: { size: 'const double' },
    shape: ({ constants }) => ({ kind: 'slide', count: constants.size as number }),
  }),
  time: window({
    name: 'TIME',
    description: 'The tuples of the last `size` milliseconds.',
    params: { size: 'const double' },
    shape: ({ constants }) => ({ kind: 'slide', duration: constants.size as number }),
  }),
  field: window({
    name: 'ON',
    description: 'The tuples whose `value` is less than `size` below that of the newest.',
    params: { size: 'const double', value: 'double?' },
    shape: ({ constants }) => ({ kind: 'slide', duration: constants.size as number, time: 'value' }),
  }),
};
