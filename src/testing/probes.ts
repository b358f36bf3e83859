import { isDynamic, keyOf } from '../sdk/index.js';
import { type Callee, describeCall, type Open } from './callee.js';
import { describeThrow, isFault } from './faults.js';
import { type Check, note, verdict } from './report.js';
import { type Args, columnsAt, type Site, type Subject } from './site.js';
import { durationOf, finishesInTime, TIME_LIMIT } from './time-limit.js';
import { extremeValues, ordinaryValues, zip } from './values.js';

const MOST_SHOWN = 3;
/** As a count, this takes long enough to measure, but still fits in memory. */
const LARGE = 2 ** 20;
/** In milliseconds. */
const NOTICEABLE = 0.25;

const isHuge = (value: unknown): boolean =>
  (typeof value === 'number' || typeof value === 'bigint') && Math.abs(Number(value)) > LARGE;

const attempt = (callee: Callee, rows: readonly Args[]) => () => (callee.probe ?? callee.run)(rows);

/** The arguments that the work grows with. The greatest int there could use up the memory, which nothing survives. */
async function findCounts(open: Open, site: Site, base: Args): Promise<number[]> {
  // A run that had to be stopped is of no more use, so each gets its own.
  const measure = async (row: Args): Promise<number> => durationOf(attempt(await open(site), [row]));
  const counts: number[] = [];
  for (const [index, values] of columnsAt(site, extremeValues).entries()) {
    if (values.length === 1 || !values.some(isHuge)) continue;
    const [usual, large] = [await measure(base), await measure(base.with(index, LARGE))];
    if (large > NOTICEABLE + 10 * usual) counts.push(index);
  }
  return counts;
}

/** Tries a function on nulls, empty and extreme values. `takesRuns` adds no rows at all, and a few in a row. */
export async function probe(subject: Subject, open: Open, sites: readonly Site[], takesRuns = false): Promise<Check[]> {
  const faults: string[] = [];
  const refusals = new Map<string, string>();
  const untried = new Set<string>();
  for (const site of sites) {
    const ordinary = zip(columnsAt(site, ordinaryValues)).slice(0, 3);
    const [base = []] = [...site.samples, ...ordinary];
    const counts = await findCounts(open, site, base);
    for (const index of counts)
      untried.add(`huge values of ${site.args[index]?.parameter.name}: the work grows with it`);
    const rows = probeRows(site, base, ordinary).filter((row) => !counts.some((index) => isHuge(row[index])));
    const runs = [...(takesRuns ? [[], rows.slice(0, 2), rows.slice(0, 3)] : []), ...rows.map((row) => [row])];
    // What may be anything is free to need something particular, and to crash on the rest.
    const isBlind = site.args.some(({ type }) => isDynamic(type));
    const callee = await open(site);
    for (const run of runs) {
      try {
        if (finishesInTime(attempt(callee, run))) continue;
        untried.add(`those after ${describeCall(subject, run)}, which was stopped after ${TIME_LIMIT} ms`);
        break;
      } catch (error) {
        const reason = describeThrow(error);
        const line = `${describeCall(subject, run)}: ${reason}`;
        if (isFault(error) && !(isBlind && error instanceof TypeError)) faults.push(line);
        else if (!refusals.has(reason)) refusals.set(reason, line);
      }
    }
  }
  return [
    ...(sites.length > 0 ? [verdict('edge values', firstFew(faults))] : []),
    ...(refusals.size > 0 ? [note('refuses some values', firstFew([...refusals.values()]))] : []),
    ...(untried.size > 0 ? [note('some values were not tried', [...untried])] : []),
  ];
}

/** Ordinary rows, then each edge value in each argument of `base`, then edge values in all at once. */
function probeRows(site: Site, base: Args, ordinary: readonly Args[]): Args[] {
  const extremes = columnsAt(site, (type) => [null, ...extremeValues(type)]);
  const varied = extremes.flatMap((values, index) => values.map((value) => base.with(index, value)));
  return [...new Map([...ordinary, ...varied, ...zip(extremes)].map((row) => [keyOf(row), row])).values()];
}

function firstFew(lines: readonly string[]): string[] {
  const more = lines.length - MOST_SHOWN;
  return [...lines.slice(0, MOST_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])];
}
