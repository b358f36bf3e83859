// The user's functions that the workloads call. The peers' are in peers/src.
import { aggregate, scalar } from 'millrace/sdk';

const params = { price: 'double', volume: 'long' };

const fee = scalar({
  name: 'trade:fee',
  params,
  returns: 'double',
  call: (price, volume) => Math.max(1, price * volume * 0.001),
});

const vwap = aggregate({
  name: 'trade:vwap',
  params,
  returns: 'double',
  init: () => ({ amount: 0, volume: 0 }),
  add(totals, price, volume) {
    totals.amount += price * volume;
    totals.volume += volume;
  },
  remove(totals, price, volume) {
    totals.amount -= price * volume;
    totals.volume -= volume;
  },
  result: (totals) => (totals.volume === 0 ? null : totals.amount / totals.volume),
});

export const TRADE_FUNCTIONS = [fee, vwap];
