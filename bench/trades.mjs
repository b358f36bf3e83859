// The events that every workload reads.

/** The names of the first `count` symbols. */
export function symbolNames(count) {
  return Array.from({ length: count }, (_, index) => `S${index}`);
}

/** Returns a function that draws whole numbers below its argument, the same ones in every run (xorshift32). */
export function repeatableRandom() {
  let state = 0x2545f491;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % limit;
  };
}

/**
 * Yields `[symbol's index, price, volume]` for each of a job's trades, all uniformly distributed.
 * Prices are quarters below 1,000, so sums are exact and engines agree whatever their order of addition.
 */
export function* drawTrades({ events, symbols, volumes }) {
  const below = repeatableRandom();
  for (let drawn = 0; drawn < events; drawn++) yield [below(symbols), below(4000) / 4, 1 + below(volumes)];
}
