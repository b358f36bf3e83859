import { url as debuggerUrl } from 'node:inspector';
import { createContext, Script } from 'node:vm';
import { isDynamic } from '../plan/coercion.js';
import { keyOf } from '../sdk/index.js';
import { describeCall, type Open } from './callee.js';
import { describeThrow, isFault } from './faults.js';
import { type Check, note, verdict } from './report.js';
import { type Args, columnsAt, type Site, type Subject } from './site.js';
import { extremeValues, ordinaryValues, zip } from './values.js';

/** In milliseconds. A function that loops up to its argument must not hang on the greatest int. */
const TIME_LIMIT = 500;
const MOST_SHOWN = 3;

const sandbox = createContext({ work: undefined });
const runWork = new Script('work()');

/** False if the work had to be stopped. Time spent at a breakpoint would count, so a debugger lifts the limit. */
function finishesInTime(work: () => void): boolean {
  sandbox.work = work;
  try {
    runWork.runInContext(sandbox, { displayErrors: false, timeout: debuggerUrl() ? undefined : TIME_LIMIT });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException | null)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    throw error;
  }
}

/** Ordinary rows, then each edge value in each argument of an ordinary row, then edge values in all at once. */
function probeRows(site: Site): Args[] {
  const ordinary = zip(columnsAt(site, ordinaryValues)).slice(0, 3);
  const extremes = columnsAt(site, (type) => [null, ...extremeValues(type)]);
  const [base = []] = [...site.samples, ...ordinary];
  const rows = [
    ...ordinary,
    ...extremes.flatMap((values, index) => values.map((value) => base.with(index, value))),
    ...zip(extremes),
  ];
  return [...new Map(rows.map((row) => [keyOf(row), row])).values()];
}

/** Tries a function on nulls, empty and extreme values. `takesRuns` adds no rows at all, and a few in a row. */
export async function probe(subject: Subject, open: Open, sites: readonly Site[], takesRuns = false): Promise<Check[]> {
  const faults: string[] = [];
  const throws = new Map<string, string>();
  for (const site of sites) {
    const rows = probeRows(site);
    const runs = [...(takesRuns ? [[], rows.slice(0, 2), rows.slice(0, 3)] : []), ...rows.map((row) => [row])];
    // What may be anything is free to need something particular, and to crash on the rest.
    const isBlind = site.args.some(({ type }) => isDynamic(type));
    const callee = await open(site);
    for (const run of runs) {
      try {
        if (finishesInTime(() => (callee.probe ?? callee.run)(run))) continue;
        throws.set('', `${describeCall(subject, run)} was stopped after ${TIME_LIMIT} ms, and no more were tried`);
        break;
      } catch (error) {
        const reason = describeThrow(error);
        const line = `${describeCall(subject, run)}: ${reason}`;
        if (isFault(error) && !(isBlind && error instanceof TypeError)) faults.push(line);
        else if (!throws.has(reason)) throws.set(reason, line);
      }
    }
  }
  return [
    ...(sites.length > 0 ? [verdict('edge values', firstFew(faults))] : []),
    ...(throws.size > 0 ? [note('refuses some values', firstFew([...throws.values()]))] : []),
  ];
}

function firstFew(lines: readonly string[]): string[] {
  const more = lines.length - MOST_SHOWN;
  return [...lines.slice(0, MOST_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])];
}
