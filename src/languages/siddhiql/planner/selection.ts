import type { Span } from '../../../plan/diagnostic.js';
import {
  type AggregateCall,
  column,
  type Expr,
  isVolatile,
  mapArguments,
  mapOperands,
} from '../../../plan/expression.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import type { Selection } from '../../../plan/query.js';
import { type IndexedField, isIntegral, type Type } from '../../../sdk/index.js';
import type * as syntax from '../syntax/tree.js';
import type { Environment } from './environment.js';
import { planCondition, planExpression } from './expressions.js';
import { type Aggregator, allAttributes, type Relation, type Scope } from './scope.js';

/** The row that an input gives to a selection. */
export interface InputRow {
  readonly relations: readonly Relation[];
  /** How many columns it has. A pattern's row grows as attributes are read, so this is asked last. */
  width(): number;
}

export function fixedRow(...relations: Relation[]): InputRow {
  return { relations, width: () => relations.reduce((sum, { fields }) => sum + fields.length, 0) };
}

/**
 * Gathers aggregate calls. Their results and the selected columns follow the input in the row, at places that are
 * known only once everything is planned. Until then each is a placeholder, which `settle` replaces.
 */
export class Aggregates implements Aggregator {
  readonly arguments: Scope;
  readonly calls: AggregateCall[] = [];
  private readonly shared = new Map<string, Expr>();
  private readonly places = new Map<Expr, () => number>();

  constructor(
    env: Environment,
    private readonly input: InputRow,
  ) {
    this.arguments = { env, row: input.relations, aggregator: 'the argument of another aggregate' };
  }

  add(call: AggregateCall, written: syntax.Call): Expr {
    // A user's aggregate may count its instances or read `ctx.outputs`, so each call of one stays its own.
    const pure = call.entry.origin.kind === 'built-in' && !call.args.some(({ value }) => isVolatile(value));
    const key = JSON.stringify(written, (name, value) =>
      name === 'span' ? 0 : typeof value === 'bigint' ? `${value}` : value,
    );
    const earlier = this.shared.get(key);
    if (earlier) return earlier;
    const index = this.calls.push(call) - 1;
    const result = this.placeholder(call.type, () => this.input.width() + index);
    if (pure) this.shared.set(key, result);
    return result;
  }

  selectedColumn({ index, type }: IndexedField): Expr {
    return this.placeholder(type, () => this.input.width() + this.calls.length + index);
  }

  private placeholder(type: Type, place: () => number): Expr {
    const node = column(-1, type);
    this.places.set(node, place);
    return node;
  }

  settle(expr: Expr): Expr {
    const place = this.places.get(expr);
    return place ? column(place(), expr.type) : mapOperands(expr, (operand) => this.settle(operand));
  }
}

interface Column {
  readonly name: string;
  readonly value: Expr;
  readonly span: Span;
}

export interface PlannedSelection {
  readonly selection: Selection;
  /** The selected columns, each with the place in the text that it comes from. */
  readonly columns: readonly Column[];
}

export function planSelection(env: Environment, written: syntax.Selection, input: InputRow): PlannedSelection {
  const aggregates = new Aggregates(env, input);
  const aliases = written.items.flatMap((item) => (item.kind === 'value' && item.alias?.text) || []);
  const scope: Scope = { env, row: input.relations, aliases, aggregator: aggregates };
  // These clauses do not affect the columns, so after an error in one the queries downstream can still be checked.
  const attempt = <T>(work: () => T): T | undefined => env.problems.attempt(work);

  const keyScope = { ...scope, aggregator: '"group by"' };
  const groupBy = attempt(() => mapAll(written.groupBy, (key) => planKey(keyScope, key, 'group by'))) ?? [];
  const planned = planColumns(scope, written.items, aggregates.calls);

  const fields = planned.map(({ name, value }) => ({ name, type: value.type }));
  const read = (field: IndexedField) => aggregates.selectedColumn(field);
  const after: Scope = { ...scope, selected: { title: 'The selection', qualifiers: [], fields, read } };
  const having = attempt(() => written.having && planCondition(after, written.having, '"having"'));
  const orderBy = attempt(() =>
    mapAll(written.orderBy, ({ value, descending }) => ({ value: planSortKey(after, value), descending })),
  );
  const limit = attempt(() => written.limit && planRowCount(scope, written.limit, 'limit'));
  const offset = attempt(() => written.offset && planRowCount(scope, written.offset, 'offset')) ?? 0;

  const columns = planned.map((each) => ({ ...each, value: aggregates.settle(each.value) }));
  return {
    columns,
    selection: {
      groupBy,
      aggregates: aggregates.calls,
      columns: columns.map(({ name, value }) => ({ name, value })),
      having: having && aggregates.settle(having),
      orderBy: (orderBy ?? []).map((key) => ({ ...key, value: aggregates.settle(key.value) })),
      offset,
      limit,
    },
  };
}

/** Plans the select list, and tells each call in it, those added to `aggregates` too, which column it fills. */
function planColumns(scope: Scope, items: readonly syntax.SelectItem[], aggregates: AggregateCall[]): Column[] {
  const columns: Column[] = [];
  const names = new Set<string>();
  const add = (name: string, value: Expr, span: Span, hint: string): void => {
    if (names.has(name)) refuse('duplicate-column', `Two columns are named "${name}"`, span, hint);
    names.add(name);
    columns.push({ name, value, span });
  };
  mapAll(items, (item) => {
    if (item.kind === 'all') {
      const hint = 'Select the attributes one by one, and rename one of the two with "as".';
      for (const { field, value } of allAttributes(scope)) add(field.name, value, item.span, hint);
      return;
    }
    const known = aggregates.length;
    const value = planExpression(scope, item.value);
    const name = item.alias ?? (item.value.kind === 'reference' ? item.value.name : undefined);
    if (!name) refuse('unnamed-column', 'This column needs a name', item.value.span, 'Add one, as in: … as total.');
    const outputs = [{ name: name.text, type: value.type, index: columns.length }];
    const fill = (expr: Expr): Expr =>
      mapOperands(expr.kind === 'call' ? { ...expr, call: { ...expr.call, outputs } } : expr, fill);
    for (const call of aggregates.splice(known)) aggregates.push(mapArguments({ ...call, outputs }, fill));
    add(name.text, fill(value), name.span, 'Rename one of them with "as".');
  });
  return columns;
}

function planKey(scope: Scope, written: syntax.Expression, clause: string): Expr {
  if (written.kind !== 'literal') return planExpression(scope, written);
  const hint = 'Name an attribute, without quotes. Columns cannot be chosen by number.';
  refuse('constant-key', `"${clause}" a constant has no effect`, written.span, hint);
}

function planSortKey(scope: Scope, written: syntax.Expression): Expr {
  const key = planKey(scope, written, 'order by');
  if (key.type.includes('<')) refuse('type-mismatch', `Values of type ${key.type} have no order`, written.span);
  if (key.type === 'object' || key.type === 'any') {
    const hint = "Give it a type first, as in: cast(x, 'double').";
    refuse('type-mismatch', `Values of type ${key.type} may have no order`, written.span, hint);
  }
  return key;
}

function planRowCount(scope: Scope, written: syntax.Expression, clause: string): number {
  const count = planExpression(scope, written);
  if (count.kind === 'literal' && isIntegral(count.type) && count.value !== null && Number(count.value) >= 0) {
    return Number(count.value);
  }
  refuse('invalid-limit', `"${clause}" needs a constant whole number, 0 or more`, written.span);
}
