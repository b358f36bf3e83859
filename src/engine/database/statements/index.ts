import type { Insert, Query, Statement } from '../../../languages/sql/index.js';
import { CompileError } from '../../../plan/compile-error.js';
import { Refusal } from '../../../plan/problems.js';
import { explainRelation } from '../../../plan/relational/explain.js';
import { unreachable } from '../../../sdk/index.js';
import { planFor } from '../plans.js';
import type { Result, Task } from '../task.js';
import { createTable, dropTable } from './create-table.js';
import { createFunction, dropFunction } from './functions.js';
import { insert, prepareInsert } from './insert.js';
import { addResource, dropResource } from './resources.js';
import {
  describe,
  describeFunction,
  listing,
  showFunctions,
  showPartitions,
  showResources,
  showTables,
} from './show.js';

/** Whether a statement's result is rows. The others change something. */
export function givesRows({ kind }: Statement): boolean {
  return /^(?:query|explain|show|describe)/.test(kind);
}

/** A statement that changes something has done so on return. A query runs as its batches are asked for. */
export async function perform(statement: Statement, task: Task): Promise<Result> {
  try {
    return await dispatch(statement, task);
  } catch (error) {
    throw error instanceof Refusal ? new CompileError(task.request.source, error.diagnostics) : error;
  }
}

function dispatch(statement: Statement, task: Task): Result | Promise<Result> {
  switch (statement.kind) {
    case 'query':
      return select(statement, task);
    case 'explain':
      return explain(statement.statement, task);
    case 'insert':
      return insert(statement, task);
    case 'createTable':
      return createTable(statement, task);
    case 'dropTable':
      return dropTable(statement.name, statement.ifExists, task);
    case 'add':
      return addResource(statement, task);
    case 'createFunction':
      return createFunction(statement, task);
    case 'dropFunction':
      return dropFunction(statement.name, statement.ifExists, task);
    case 'dropResource':
      return dropResource(statement.name, statement.ifExists, task);
    case 'showResources':
      return showResources(statement.pattern, task);
    case 'showTables':
      return showTables(statement.pattern, task);
    case 'showFunctions':
      return showFunctions(statement.pattern, task);
    case 'showPartitions':
      return showPartitions(statement.table, task);
    case 'describe':
      return describe(statement.subject, task);
    case 'describeFunction':
      return describeFunction(statement.name, task);
    default:
      return unreachable(statement);
  }
}

async function select(query: Query, task: Task): Promise<Result> {
  const { relation, columns } = await planFor(query, task);
  return { columns, batches: task.execute(relation), plan: () => explainRelation(relation) };
}

async function explain(statement: Query | Insert, task: Task): Promise<Result> {
  const { plan } = await (statement.kind === 'query' ? select(statement, task) : prepareInsert(statement, task));
  const text = plan?.() ?? '';
  return { ...listing({ plan: 'string' }, [[text]]), plan: () => text };
}
