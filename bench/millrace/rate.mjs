// The driver that times Millrace. See ../measure.mjs for what it reads and prints.
import { drawTrades } from '../trades.mjs';
import { startCrowd } from './crowd.mjs';
import { startJob } from './start.mjs';

const job = JSON.parse(process.argv[2]);
const crowd = job.crowded ? await startCrowd() : [];
const { names, send, totals } = await startJob(job);
const trades = Array.from(drawTrades(job), ([symbol, price, volume], ts) => ({
  symbol: names[symbol],
  price,
  volume,
  ts,
}));

function timeSlice(from, to) {
  const started = performance.now();
  for (let index = from; index < to; index++) send(trades[index]);
  return (performance.now() - started) / 1000;
}

const length = job.events / job.slices;
const seconds = Array.from({ length: job.slices }, (_, slice) => timeSlice(slice * length, (slice + 1) * length));
console.log(JSON.stringify({ seconds, outputs: totals.outputs, checksum: totals.checksum }));
await Promise.all(crowd.map((app) => app.stop()));
