import { aggregate, Multiset, type Row, scalar, streamProcessor, table, window } from 'millrace/sdk';

// Siddhi's FunctionExecutor.
export const worth = scalar({
  name: 'demo:worth',
  description: 'What a trade is worth.',
  params: { price: 'double', volume: 'long' },
  returns: 'double',
  examples: [{ args: [2.5, 4], result: 10 }],
  call: (price, volume) => price * volume,
});

// Siddhi's AttributeAggregatorExecutor. A plain Set would forget a price when the first of its copies left.
export const uniqueCount = aggregate({
  name: 'demo:getUniqueCount',
  description: 'How many different values there are.',
  params: { value: 'any' },
  returns: 'int',
  examples: [{ rows: [[5], [5], [7]], result: 2 }],
  init: () => new Multiset(),
  add: (seen, value) => seen.add(value),
  remove: (seen, value) => seen.remove(value),
  merge: (seen, later) => seen.addAll(later),
  result: (seen) => seen.distinct,
});

// Siddhi's StreamFunctionProcessor.
export const splitTicker = table({
  name: 'demo:splitTicker',
  description: 'Adds the exchange and the symbol of a ticker such as NYSE:IBM. Without a colon, the exchange is null.',
  params: { ticker: 'string' },
  columns: { exchange: 'string', symbol: 'string' },
  examples: [
    { args: ['NYSE:IBM'], result: [['NYSE', 'IBM']] },
    { args: ['IBM'], result: [[null, 'IBM']] },
  ],
  process(ctx, ticker) {
    const colon = ticker.indexOf(':');
    ctx.emit(colon < 0 ? null : ticker.slice(0, colon), ticker.slice(colon + 1));
  },
});

// Siddhi's WindowProcessor.
export const sameAsLast = window({
  name: 'demo:sameAsLast',
  description: 'The latest unbroken run of events with one key.',
  params: { key: 'string?' },
  order: 'fifo',
  examples: [{ rows: [['a'], ['b'], ['b']], result: [1, 2] }],
  init: () => ({ key: null as string | null }),
  onRow(ctx, row, key) {
    if (key !== ctx.state.key) for (const old of ctx.rows()) ctx.expire(old);
    ctx.state.key = key;
    ctx.keep(row);
  },
});

// Siddhi's StreamProcessor.
export const debounce = streamProcessor({
  name: 'demo:debounce',
  description: 'Passes an event on once `quiet` has gone by without another, and adds how many it stands for.',
  params: { quiet: 'const long' },
  columns: { burst: 'int' },
  examples: [{ rows: [[1500], [1500], [1500]], result: [[3]] }],
  init: () => ({ last: null as Row | null, burst: 0, due: 0 }),
  process(ctx, row, quiet) {
    ctx.state = { last: row, burst: ctx.state.burst + 1, due: ctx.now() + quiet };
    ctx.schedule(ctx.state.due);
  },
  onTimer(ctx, due) {
    if (!ctx.state.last || due < ctx.state.due) return;
    ctx.emit(ctx.state.last, ctx.state.burst);
    ctx.state = { last: null, burst: 0, due };
  },
  close(ctx) {
    if (ctx.state.last) ctx.emit(ctx.state.last, ctx.state.burst);
    ctx.state.last = null;
  },
});
