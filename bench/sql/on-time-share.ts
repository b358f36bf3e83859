import { aggregate } from 'millrace/sdk';

export const onTimeShare = aggregate({
  name: 'onTimeShare',
  description: 'The share of flights that were less than 15 minutes late.',
  params: { delay: 'long' },
  returns: 'double',
  init: () => ({ flights: 0, onTime: 0 }),
  add(state, delay) {
    state.flights++;
    if (delay < 15) state.onTime++;
  },
  merge(state, later) {
    state.flights += later.flights;
    state.onTime += later.onTime;
  },
  result: ({ flights, onTime }) => (flights === 0 ? null : onTime / flights),
});
