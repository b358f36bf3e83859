import { aggregate } from 'millrace/sdk';

export function fee(price: number, volume: number): number {
  return Math.max(1, price * volume * 0.001);
}

export const vwap = aggregate({
  name: 'trade:vwap',
  params: { price: 'double', volume: 'int' },
  returns: 'double',
  init: () => ({ value: 0, volume: 0 }),
  add(state, price, volume) {
    state.value += price * volume;
    state.volume += volume;
  },
  result: (state) => state.value / state.volume,
});
