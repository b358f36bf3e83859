import type { Entry } from '../../catalog/catalog.js';
import { execute } from '../../engine/batch/execute.js';
import { planJob } from '../../engine/batch/job-plan.js';
import { literal } from '../../plan/expression.js';
import { rowsOf } from '../../plan/relational/table-source.js';
import { type Columns, checkerFor, type MapReduce, type MapReduceExample, type NamedRow } from '../../sdk/index.js';
import { parseColumns } from '../../sdk/params.js';
import { difference, LAST_DIGITS } from '../compare.js';
import { describeThrow } from '../faults.js';
import { type Check, note, verdict } from '../report.js';
import type { Subject } from '../site.js';

export async function checkMapReduce({ entry }: Subject<MapReduce>): Promise<Check[]> {
  const job = entry.definition;
  if (job.examples.length === 0) return [note('no examples', ['Add an example with input and output records.'])];
  const checks: Check[] = [];
  for (const [at, example] of job.examples.entries()) {
    checks.push(verdict(`example ${at + 1}`, await tryExample(entry, example)));
    if (!job.combiner) continue;
    const problems = await tryExample({ ...entry, definition: { ...job, combiner: undefined } }, example);
    checks.push(verdict(`example ${at + 1} without the combiner`, problems));
  }
  return checks;
}

async function tryExample(entry: Entry<MapReduce>, { input, output, parameters }: MapReduceExample): Promise<string[]> {
  const job = entry.definition;
  const columns = parseColumns(job.input).map((field, id) => ({ ...field, id }));
  const actual: unknown[][] = [];
  try {
    const rows = valuesOf(input, job.input).map((values) => columns.map(({ type }, at) => literal(values[at], type)));
    const relation = planJob(entry, { kind: 'values', rows, columns }, parameters);
    for await (const batch of execute(relation, { source: { name: entry.name, text: '' } }))
      actual.push(...rowsOf(batch));
    return difference(valuesOf(output, job.output), actual, LAST_DIGITS);
  } catch (error) {
    return [describeThrow(error)];
  }
}

function valuesOf(records: readonly NamedRow[], columns: Columns): unknown[][] {
  return records.map((record) => parseColumns(columns).map(({ name, type }) => checkerFor(type)(record[name])));
}
