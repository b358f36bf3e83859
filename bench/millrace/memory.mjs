// Sends every symbol of a job the same number of trades, and prints the peak resident memory of the whole process.
import { startJob } from './start.mjs';

const job = JSON.parse(process.argv[2]);
const { names, send, totals } = await startJob(job);

let ts = 0;
for (let round = 0; round < job.eventsPerSymbol; round++) {
  for (const symbol of names) send({ symbol, price: round + 0.25, volume: 1, ts: ts++ });
}
if (totals.outputs !== ts) throw new Error(`${ts} trades gave ${totals.outputs} rows`);
console.log(JSON.stringify({ peakBytes: process.resourceUsage().maxRSS * 1024 }));
