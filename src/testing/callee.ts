import { counted } from '../sdk/counted.js';
import type { FunctionDefinition } from '../sdk/index.js';
import { difference, LAST_DIGITS } from './compare.js';
import { describeThrow, isFault } from './faults.js';
import { type Check, describeRow, describeRows, NEEDS_EXAMPLE, note, verdict } from './report.js';
import { type Args, candidateSites, type Site, type Subject, siteOfRows } from './site.js';
import { patiently } from './time-limit.js';

/** A function that is ready to run. */
export interface Callee {
  /** Gives the rows to it, and returns what an example calls its result. */
  run(rows: readonly Args[]): unknown;
  /** Runs rows on a state of their own, for a kind whose `run` works only once. */
  probe?(rows: readonly Args[]): void;
  /** An example's result as the engine would hold it: a float rounded, a small bigint as a number. */
  normalise(result: unknown): unknown;
}

/** Sets a function up at a site. Rejects if it refuses to be called that way. */
export type Open = (site: Site) => Promise<Callee>;

type Example = FunctionDefinition['examples'][number];

const rowsOf = (example: Example): readonly Args[] => ('args' in example ? [example.args] : example.rows);

export function describeCall({ entry }: Subject, rows: readonly Args[]): string {
  const [first] = rows;
  if (first && rows.length === 1) return `${entry.name}(${describeRow(first)})`;
  return `${entry.name} over ${describeRows(rows)}`;
}

/** Examples are written for a function's own name: under an alias with a `parameter`, it may rightly differ. */
export function examplesOf<E>({
  parameter,
  definition,
}: {
  parameter?: string;
  definition: { examples: readonly E[] };
}) {
  return parameter === undefined ? definition.examples : [];
}

/** One check if all examples pass, and otherwise one for each that fails. `tryOne` gives what is wrong. */
export async function checkEach<E>(
  examples: readonly E[],
  tryOne: (example: E) => Promise<string[]>,
): Promise<Check[]> {
  const failures: Check[] = [];
  for (const [index, example] of examples.entries()) {
    const problems = await tryOne(example).catch((error) => [describeThrow(error)]);
    if (problems.length > 0) failures.push(verdict(`example ${index + 1}`, problems));
  }
  if (failures.length > 0 || examples.length === 0) return failures;
  return [verdict(counted(examples.length, 'example'))];
}

export function checkExamples(subject: Subject, open: Open): Promise<Check[]> {
  return checkEach(examplesOf<Example>(subject.entry), async (example) => {
    const rows = rowsOf(example);
    const site = siteOfRows(subject.entry.definition, rows);
    const callee = await open(site);
    let problems: string[];
    try {
      const actual = patiently(() => callee.run(site.samples));
      problems = difference(expectedOf(example, callee), actual, LAST_DIGITS);
    } catch (error) {
      problems = [describeThrow(error)];
    }
    return problems.length > 0 ? [describeCall(subject, rows), ...problems] : [];
  });
}

function expectedOf({ result }: Example, callee: Callee): unknown {
  try {
    return callee.normalise(result);
  } catch {
    // It has the wrong type, which the comparison will show.
    return result;
  }
}

/** More ways to call a function seldom find more faults. */
const MOST_SITES = 6;

/** The sites that a function accepts. If there is none, `checks` says why. */
export async function findSites(subject: Subject, open: Open): Promise<{ sites: Site[]; checks: Check[] }> {
  const { definition } = subject.entry;
  const ofExamples = definition.examples.flatMap((example) => {
    try {
      return siteOfRows(definition, rowsOf(example));
    } catch {
      // The check of the examples reports it.
      return [];
    }
  });
  const sites: Site[] = [];
  const refusals: unknown[] = [];
  for (const site of candidateSites(definition, ofExamples)) {
    if (sites.length === MOST_SITES) break;
    await open(site).then(
      () => sites.push(site),
      (error) => refusals.push(error),
    );
  }
  if (sites.length > 0) return { sites, checks: [] };
  const fault = refusals.find(isFault);
  if (fault) return { sites, checks: [verdict('setup', [describeThrow(fault)])] };
  return { sites, checks: [note('not tried on made-up values', [describeThrow(refusals[0]), NEEDS_EXAMPLE])] };
}
