import { aggregate } from '../../sdk/index.js';
import { tally } from '../core/aggregates/counts.js';

/** Tells when a sliding window has filled. `count()` would fall short again while a tuple that failed is in it. */
export const seen = aggregate({
  name: 'streamsql:seen',
  description: 'How many tuples have entered, whether or not they have left.',
  params: {},
  returns: 'long',
  forever: true,
  init: tally.init,
  add: tally.add,
  result: tally.result,
});
