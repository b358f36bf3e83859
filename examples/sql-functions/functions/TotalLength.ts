import { aggregate } from 'millrace/sdk';

export default aggregate({
  name: 'totalLength',
  description: 'The characters in all of its arguments, over all rows. A null has none.',
  params: { '...texts': 'string?' },
  returns: 'long',
  examples: [
    {
      rows: [
        ['ab', 'c'],
        [null, 'def'],
      ],
      result: 6,
    },
  ],
  init: () => ({ total: 0 }),
  add(state, ...texts) {
    for (const text of texts) state.total += [...(text ?? '')].length;
  },
  merge(state, later) {
    state.total += later.total;
  },
  result: (state) => state.total,
});
