import { refuse } from '../../../plan/problems.js';
import { cast } from '../expressions/conversions.js';
import { tablesIn } from '../syntax/tables.js';
import type { CommonTable } from '../syntax/tree.js';
import { MAX_PRECISION } from '../syntax/types.js';
import type { Context } from './context.js';
import { type Bound, columnsIn, type Output, renamed, renewed, reproject, typedIn } from './outputs.js';
import { bindBody, bindQuery, requireWidth } from './queries.js';

/** The context after a WITH, in which each query sees those before it. */
export function withNamedQueries(around: Context, tables: readonly CommonTable[]): Context {
  const names = new Set<string>();
  let context = around;
  for (const table of tables) {
    const { text, span } = table.name;
    if (names.has(text.toLowerCase())) refuse('duplicate-table', `WITH defines "${text}" twice`, span);
    names.add(text.toLowerCase());
    context = withNamedQuery(context, table);
  }
  return context;
}

function withNamedQuery(context: Context, table: CommonTable): Context {
  const name = table.name.text;
  const { relation: definition, outputs: own } = bindNamed(context, table);
  const shared = (): Bound => {
    const outputs = renewed(context.env, own);
    return { relation: { kind: 'shared', name, definition, columns: columnsIn(outputs) }, outputs };
  };
  const use = context.varies ? () => bindNamed(context, table) : shared;
  return { ...context, named: [{ name, use }, ...context.named] };
}

function bindNamed(context: Context, table: CommonTable): Bound {
  const name = table.name.text.toLowerCase();
  const readsItself =
    table.recursive && tablesIn(table.query).some(({ text, isPath }) => !isPath && text.toLowerCase() === name);
  const { relation, outputs } = readsItself ? bindRecursive(context, table) : bindQuery(context, table.query);
  return { relation, outputs: renamed(outputs, table.columns) };
}

/** The columns have the types of the first part. */
function bindRecursive(around: Context, { name, columns, query }: CommonTable): Bound {
  const { body } = query;
  const isPlain =
    !query.limit &&
    !query.offset &&
    !query.orderByAll &&
    query.orderBy.length + query.distributeBy.length + query.sortBy.length === 0;
  const last = body.kind === 'set' && body.operator === 'union' && isPlain ? body.operands.at(-1) : undefined;
  if (body.kind !== 'set' || !last) {
    refuse(
      'invalid-recursion',
      `${name.text} reads itself, so it must be two queries joined by UNION, and nothing more`,
      name.span,
    );
  }
  const context = withNamedQueries(around, query.with);
  const { env } = context;
  const anchor = bindBody(context, { ...body, operands: body.operands.slice(0, -1) });
  const template = renamed(anchor.outputs, columns).map(({ column, precision, scale }) => ({
    column,
    precision,
    scale,
  }));
  const id = env.nextId();
  const use = (): Bound => {
    const outputs = renewed(env, template);
    return { relation: { kind: 'previous', id, columns: columnsIn(outputs) }, outputs };
  };
  const given = bindBody({ ...context, varies: true, named: [{ name: name.text, use }, ...context.named] }, last);
  requireWidth(given, template.length, last);
  const values = template.map(({ column: { type }, scale }, index) =>
    cast(
      typedIn(given.outputs[index] as Output, last.span),
      scale === undefined ? { type } : { type, precision: MAX_PRECISION, scale },
    ),
  );
  const step = reproject(env, given, values).relation;
  const outputs = renewed(env, template);
  return {
    relation: { kind: 'recursive', id, anchor: anchor.relation, step, all: body.all, columns: columnsIn(outputs) },
    outputs,
  };
}
