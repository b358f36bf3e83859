import { ofKind } from '../../../catalog/catalog.js';
import { guessOrList } from '../../../catalog/suggest.js';
import { computeFor } from '../../../plan/call.js';
import { literal } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import type { Relation } from '../../../plan/relational/relation.js';
import { counted } from '../../../sdk/counted.js';
import type { Field } from '../../../sdk/index.js';
import { findCallee } from '../expressions/functions.js';
import { requirePlain, resolve } from '../expressions/resolve.js';
import type { Binding } from '../expressions/scope.js';
import type { From, FromOf, TableName } from '../syntax/tree.js';
import { type Context, scopeOf, within } from './context.js';
import { bindJoin } from './joins.js';
import { type Bound, bindingsIn, columnsIn, renamed } from './outputs.js';
import { bindQuery } from './queries.js';
import { Stage } from './subqueries.js';

const NULL = { value: literal(null, 'any') };

/** Rows, and the names by which expressions reach their columns. */
export interface Rows {
  readonly relation: Relation;
  readonly bindings: readonly Binding[];
}

/** `beside` are the columns to the left, which a LATERAL subquery may read. */
export function bindFrom(context: Context, from: From | undefined, beside: readonly Binding[] = []): Rows {
  if (!from) return { relation: { kind: 'values', rows: [[]], columns: [] }, bindings: [] };
  if (from.kind === 'join') return bindJoin(context, from);
  if (from.kind === 'function') return expand(context, bindFrom(context, from.input), from);
  const { relation, outputs } =
    from.kind === 'table'
      ? bindTable(context, from.name)
      : bindQuery(from.lateral ? within(context, scopeOf(context, 'FROM', beside)) : context, from.query);
  const qualifier = from.alias?.name.text ?? (from.kind === 'table' ? ownQualifier(from.name) : undefined);
  if (outputs.length === 0)
    return { relation, bindings: [{ ...NULL, qualifier, name: 'unknown', hidden: true, open: true }] };
  return { relation, bindings: bindingsIn(renamed(outputs, from.alias?.columns ?? []), qualifier) };
}

/** `orders`, for `shop.orders` and for `'data/orders.csv'`. */
function ownQualifier({ text, isPath }: TableName): string | undefined {
  return isPath ? text.split(/[/\\]/).at(-1)?.split('.')[0] : text.split('.').at(-1);
}

function bindTable({ env, named, options }: Context, table: TableName): Bound {
  const { text, isPath, span } = table;
  const query = isPath ? undefined : named.find(({ name }) => name.toLowerCase() === text.toLowerCase());
  if (query) return query.use();
  const source = options.table(table);
  if (!source) {
    const known = [...named.map(({ name }) => name), ...(options.tableNames ?? [])];
    const fileHint = /\.(?:csv|tsv|jsonl?|parquet)$/i.test(text)
      ? `A file's path stands in single quotes: '${text}'.`
      : undefined;
    refuse(
      'unknown-table',
      `There is no ${isPath ? 'file' : 'table'} "${text}"`,
      span,
      isPath ? undefined : (fileHint ?? guessOrList(text, known, 'The tables are')),
    );
  }
  const outputs = source.fields.map(({ name, type, precision, scale }) => ({
    column: { id: env.nextId(), name, type },
    precision,
    scale,
    constant: source.untyped?.includes(name) ? NULL : undefined,
  }));
  return { relation: { kind: 'scan', source, columns: columnsIn(outputs) }, outputs };
}

/** Appends the columns of a table function. */
export function expand(
  context: Context,
  input: Rows,
  { call: written, outer, alias, columns: names, span }: Omit<FromOf<'function'>, 'kind' | 'input'>,
): Rows {
  const { env } = context;
  env.spend('SELECTs, joins and subqueries', span);
  const { entries, syntax } = findCallee(env.catalog, written);
  const functions = ofKind(entries, ['table']);
  if (functions.length === 0 || syntax.over) {
    refuse(
      'wrong-kind',
      `${syntax.name.text} is no table function, so it gives no rows`,
      syntax.name.span,
      'To turn an array into rows, use explode(…).',
    );
  }
  requirePlain(syntax);
  const stage = new Stage(context);
  const { call } = resolve(
    stage.host(scopeOf(context, "a table function's arguments", input.bindings)),
    functions,
    syntax,
  );
  const { definition } = call.entry;
  const declared = computeFor(call, definition.columns);
  if (
    names.length === 0
      ? declared.length === 0
      : definition.open
        ? names.length < declared.length
        : names.length !== declared.length
  ) {
    const message = `${syntax.name.text} gives ${definition.open ? 'at least ' : ''}${counted(declared.length || 1, 'column')}, and AS names ${names.length}`;
    refuse('column-count', message, names[0]?.span ?? span);
  }
  const fields: readonly Field[] =
    names.length === 0
      ? declared
      : names.map(({ text }, index) => ({ name: text, type: declared[index]?.type ?? 'string' }));
  const columns = fields.map((field) => ({ ...field, id: env.nextId() }));
  const outputs = fields.map((field, index) => ({ ...field, index }));
  return {
    relation: { kind: 'expand', input: stage.over(input.relation), call: { ...call, outputs }, outer, columns },
    bindings: [
      ...input.bindings,
      ...bindingsIn(
        columns.map((column) => ({ column })),
        alias?.text ?? syntax.name.text,
      ),
    ],
  };
}
