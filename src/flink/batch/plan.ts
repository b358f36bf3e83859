import { foldConstants, prepareCalls } from '../../engine/batch/prepare.js';
import type { OpenDatabase } from '../../engine/database/database.js';
import { Job } from '../../engine/database/jobs.js';
import { planFor } from '../../engine/database/plans.js';
import type { Task } from '../../engine/database/task.js';
import { parseScript, type SqlField, type Statement } from '../../languages/sql/index.js';
import { CommandError } from '../../pipeline/files/exit.js';
import { CompileError } from '../../plan/compile-error.js';
import type { Diagnostic, Source } from '../../plan/diagnostic.js';
import { nodesOf } from '../../plan/expression.js';
import { optimise } from '../../plan/relational/optimise.js';
import type { Relation } from '../../plan/relational/relation.js';
import { exprsOf, relationsIn } from '../../plan/relational/traverse.js';
import type { JobRun } from '../../sdk/index.js';
import { packQuery } from './packed-query.js';

export interface PlannedQuery {
  /** From `packQuery`. */
  readonly query: string;
  readonly columns: readonly SqlField[];
  /** Its constant texts, which may be names of the project's files. */
  readonly named: readonly string[];
}

type Packed = Omit<PlannedQuery, 'columns'>;
const UNPLANNED: Packed = { query: '', named: [] };

/** Plans the query that ends a script. The declarations before it hold for this job alone. */
export async function planScript(database: OpenDatabase, source: Source): Promise<PlannedQuery> {
  const statements = parseScript(source);
  const last = statements.at(-1);
  const problems = statements.flatMap((statement) => refusalOf(statement, statement === last, source) ?? []);
  if (problems.length > 0) throw new CompileError(source, problems);
  if (last?.kind !== 'query') throw new CommandError(`${source.name} has no query to run`);
  const scope = database.session.rehearse();
  try {
    for (const statement of statements.slice(0, -1)) (await database.start(source, statement, {}, scope)).end();
    let made = UNPLANNED;
    const work = async (task: Task) => {
      const { relation, columns } = await planFor(last, task);
      made = await packed(relation, task);
      return { columns, batches: [] };
    };
    const { columns, end } = await database.launch(source, {}, work, scope);
    end();
    return { ...made, columns };
  } finally {
    scope.end();
  }
}

export async function planRun(database: OpenDatabase, name: string, run: JobRun): Promise<PlannedQuery> {
  const job = new Job(name, database, {});
  if (run.input.length === 0)
    throw new CommandError(`a job's driver cannot run on Flink. Name the input of one run of ${name} with --input`);
  let made = UNPLANNED;
  const { columns, end } = await job.plan(run, async (relation, task) => {
    made = await packed(relation, task);
    return [];
  });
  end();
  return { ...made, columns };
}

async function packed(relation: Relation, { request, session, functions }: Task): Promise<Packed> {
  const context = await prepareCalls(relation, request.source, session.logger);
  const root = optimise(foldConstants(relation, context));
  const constants = relationsIn(relation).flatMap(exprsOf).flatMap(nodesOf);
  return {
    query: await packQuery({ root, context }, functions.registry),
    named: constants.flatMap((node) => (node.kind === 'literal' && typeof node.value === 'string' ? node.value : [])),
  };
}

function refusalOf(statement: Statement, isLast: boolean, { text }: Source): Diagnostic | undefined {
  const { kind, span } = statement;
  const declares =
    kind === 'createTable' ? statement.location && !statement.query : /^(add|createFunction)$/.test(kind);
  if (declares || (kind === 'query' && isLast)) return undefined;
  const verb = /\w+/.exec(text.slice(span.start, span.end))?.[0].toUpperCase();
  const what = { query: 'a second query', createTable: 'a table that is written' }[kind as string] ?? verb;
  const hint =
    'A job is one query, whose rows go to --output. ADD, CREATE FUNCTION and CREATE EXTERNAL TABLE may lead it.';
  return { code: 'not-on-flink', message: `A job on Flink cannot have ${what}`, span, hint };
}
