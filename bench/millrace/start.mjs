import { compile } from 'millrace';
import { symbolNames } from '../trades.mjs';
import { TRADE_FUNCTIONS } from './trade-functions.mjs';

/** Starts a job's app through the public API. Returns its symbols, the way to send it a trade, and its totals. */
export async function startJob({ siddhiql, checked, symbols, streams, fillsTable }) {
  const app = await compile(siddhiql, { functions: TRADE_FUNCTIONS });
  const totals = { outputs: 0, checksum: 0, latest: null };
  app.on('Out', (event) => {
    totals.outputs++;
    totals.checksum += event[checked];
    // Kept, or V8 might never build the event.
    totals.latest = event;
  });
  await app.start();

  const names = symbolNames(symbols);
  if (fillsTable) for (const [cap, symbol] of names.entries()) app.input('L').send({ symbol, cap });
  const [even, odd] = streams.map((stream) => app.input(stream));
  const send = (trade) => (trade.ts & 1 ? odd : even).send(trade, trade.ts);
  return { names, send, totals };
}
