// Processor time, which other work on the machine disturbs far less than it does the time on the wall.

const TRIAL_NANOSECONDS = 15e6;
/** Warming up ends at whichever comes first. */
const WARM_UP = { count: 50_000, nanoseconds: 200e6 };
const TRIALS = 3;

function processorNanoseconds() {
  const { user, system } = process.cpuUsage();
  return 1000 * (user + system);
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The nanoseconds that one call takes. */
export async function costOf(work) {
  const start = processorNanoseconds();
  await work();
  return processorNanoseconds() - start;
}

/** The nanoseconds for each of the things that `work(count)` does, in the best trial once it is warm. */
export async function steadyCost(work) {
  let count = 16;
  async function trial() {
    const [done, cost] = [count, await costOf(() => work(count))];
    count = Math.ceil(count * Math.min(4, TRIAL_NANOSECONDS / cost));
    return { done, cost };
  }
  for (let [all, spent] = [0, 0]; all < WARM_UP.count && spent < WARM_UP.nanoseconds; ) {
    const { done, cost } = await trial();
    [all, spent] = [all + done, spent + cost];
  }
  const trials = [];
  while (trials.length < TRIALS) trials.push(await trial());
  return Math.min(...trials.map(({ done, cost }) => cost / done));
}

/** The least that a whole job takes in three runs, or in fewer if it is long. */
export async function leastCost(work) {
  const costs = [await costOf(work)];
  while (costs.length < TRIALS && costs.length * costs[0] < 20 * TRIAL_NANOSECONDS) costs.push(await costOf(work));
  return Math.min(...costs);
}

/** Remembers what `make` gives for each argument, so that rows share a baseline or their data. */
export function remembered(make) {
  const made = new Map();
  return (argument) => (made.has(argument) ? made : made.set(argument, make(argument))).get(argument);
}
