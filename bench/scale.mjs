// Shows how Millrace's cost grows with the size of its state. Exits with 1 if a target is missed.
import { fastest, measureRate, millrace, millraceMemory } from './measure.mjs';
import { benchCommand } from './options.mjs';
import { formatRatio, printHeader, printMachine, printRow } from './report.mjs';
import { join, partition, pattern, sliding, table } from './workloads.mjs';

const FACTORS = [1, 10, 100];
const MOST_GROWTH_PER_STEP = 3;
const MOST_MEGABYTES = 1000;

// A join's or a pattern's window grows with its keys. Otherwise each event would have more matches to report.
const SCALED_WORKLOADS = {
  'sliding-window': (factor) => sliding({ rows: 10_000 * factor }),
  'sliding-keys': (factor) => sliding({ symbols: 1000 * factor }),
  join: (factor) => join({ rows: 1000 * factor, symbols: 1000 * factor }),
  table: (factor) => table({ symbols: 1000 * factor }),
  pattern: (factor) => pattern({ seconds: 10 * factor, symbols: 1000 * factor }),
  'partition-window': (factor) => partition({ rows: 10 * factor }),
  'partition-keys': (factor) => partition({ symbols: 1000 * factor }),
};

// With this many events, the warm-up fills the largest window.
const command = benchCommand([...Object.keys(SCALED_WORKLOADS), 'memory'], { rounds: 2, events: 3_200_000 }).parse();
const [selected] = command.processedArgs;
const { rounds, events } = command.opts();

printMachine();
reportGrowth(selected.filter((name) => name in SCALED_WORKLOADS));
if (selected.includes('memory')) reportMemory();

function reportGrowth(names) {
  if (names.length === 0) return;
  printHeader('Nanoseconds an event', [...FACTORS.map((factor) => `at ${factor}x`), 'steepest step']);
  const steps = names.map((name) => {
    const costs = FACTORS.map((factor) => nanosecondsPerEvent(SCALED_WORKLOADS[name](factor)));
    const steepest = Math.max(...costs.slice(1).map((cost, previous) => cost / costs[previous]));
    printRow(name, [...costs.map((cost) => cost.toFixed(0)), formatRatio(steepest)]);
    return steepest;
  });
  const met = steps.every((step) => step <= MOST_GROWTH_PER_STEP);
  reportTarget(`Ten times the state should cost at most ${MOST_GROWTH_PER_STEP}x`, met);
}

function nanosecondsPerEvent(workload) {
  return 1e9 / fastest(Array.from({ length: rounds }, () => measureRate(millrace, workload, events))).rate;
}

function reportMemory() {
  const rows = 10;
  const { peakBytes } = millraceMemory({ ...partition({ rows, symbols: 1_000_000 }), eventsPerSymbol: rows });
  const megabytes = Math.round(peakBytes / 1e6);
  reportTarget(
    `A million partitions with full windows peak at ${megabytes} MB, and should stay under ${MOST_MEGABYTES}`,
    megabytes < MOST_MEGABYTES,
  );
}

function reportTarget(text, met) {
  console.log(`\n${text}: ${met ? 'met' : 'MISSED'}.`);
  if (!met) process.exitCode = 1;
}
