import { isNumeric, type Type } from '../sdk/index.js';
import type { AggregationPlan, AppPlan, TablePlan } from './app.js';
import { widener } from './arithmetic.js';
import { type ComparisonOperator, type Expr, isVolatile, MIRRORED, nodesOf } from './expression.js';
import type { Operand, PatternInput } from './pattern.js';
import { type Pushdown, pushDown } from './pushdown.js';
import type { JoinInput, JoinSide } from './query.js';

/** `stored == probe`, where one side reads only the row that is tried and the other nothing of it. */
export interface Equality {
  readonly stored: Expr;
  readonly probe: Expr;
  readonly condition: Expr;
}

/** How to find the rows that meet some conditions. With no `keys` and no `range`, each row is tried. */
export interface Search {
  /** For a hash index, in the order of its columns. */
  readonly keys: readonly Equality[];
  /** For an ordered index. The bounds are inclusive, and the conditions that gave them stay in `rest`. */
  readonly range?: { readonly column: number; readonly low: Expr | undefined; readonly high: Expr | undefined };
  /** For a table with a store. All the conditions stay in `rest`. */
  readonly pushdown?: Pushdown;
  /** True if at most one row can be found. */
  readonly unique: boolean;
  /** True if they need not come in the table's order, which can cost more than finding the first. */
  readonly anyOrder?: boolean;
  /** True if a key that holds a null or NaN is looked up too. */
  readonly findsNull?: boolean;
  /** What the rows that are found must still be tested for. */
  readonly rest: readonly Expr[];
}

/** For a node that reads the row that is tried, its column there. */
export type StoredColumn = (node: Expr) => number | undefined;

export const storedNodes: StoredColumn = (node) => (node.kind === 'stored' ? node.index : undefined);

/** Whether JavaScript's own operators, and a Map, treat values of this type rightly. */
export function isPrimitive(type: Type): boolean {
  return type === 'string' || type === 'bool' || (isNumeric(type) && type !== 'decimal');
}

export function conjunctsOf(...conditions: (Expr | undefined)[]): Expr[] {
  return conditions.flatMap((each) => (!each ? [] : each.kind === 'and' ? conjunctsOf(...each.operands) : [each]));
}

/** Whether evaluating it out of turn could show: it may throw where an earlier condition would have kept it from that. */
export function mustWaitItsTurn(expr: Expr): boolean {
  return nodesOf(expr).some((node) => node.kind === 'call');
}

/** The comparisons between the row that is tried and something else, turned so that the row is on the left. */
function comparisons(
  conditions: readonly Expr[],
  storedColumn: StoredColumn,
): (Equality & { operator: ComparisonOperator })[] {
  const readsStored = (expr: Expr): boolean => nodesOf(expr).some((node) => storedColumn(node) !== undefined);
  const readsOther = (expr: Expr): boolean =>
    nodesOf(expr).some(
      (node) => ['column', 'bound', 'eventTime'].includes(node.kind) && storedColumn(node) === undefined,
    );
  const found: (Equality & { operator: ComparisonOperator })[] = [];
  conditions.forEach((condition, index) => {
    if (condition.kind !== 'compare' || isVolatile(condition)) return;
    if (mustWaitItsTurn(condition) && found.length < index) return;
    const { left, right, operator } = condition;
    const [stored, probe] = readsStored(left) ? [left, right] : [right, left];
    if (!readsStored(stored) || readsOther(stored) || readsStored(probe)) return;
    const bare = stored.kind === 'widen' && !widener(stored.value.type, stored.type) ? stored.value : stored;
    found.push({ stored: bare, probe, condition, operator: stored === left ? operator : MIRRORED[operator] });
  });
  return found;
}

function byKeys(conditions: readonly Expr[], keys: readonly Equality[], unique = false): Search {
  return { keys, unique, rest: conditions.filter((condition) => !keys.some((key) => key.condition === condition)) };
}

/** A search of rows that are indexed for this one purpose, so that any expression can be a key. */
function searchOwnRows(
  conditions: readonly Expr[],
  storedColumn: StoredColumn,
  canIndex: (stored: Expr) => boolean = () => true,
): Search {
  return byKeys(
    conditions,
    comparisons(conditions, storedColumn).filter(({ operator, stored }) => operator === '==' && canIndex(stored)),
  );
}

function keysOn(
  columns: readonly number[],
  equalities: readonly Equality[],
  storedColumn: StoredColumn,
): Equality[] | undefined {
  const keys = columns.flatMap((column) => equalities.find(({ stored }) => storedColumn(stored) === column) ?? []);
  return keys.length > 0 && keys.length === columns.length ? keys : undefined;
}

/** A search of a table. An app's own queries get the hash indexes that they need; one that runs once does not. */
function searchTable(
  table: TablePlan,
  conditions: readonly Expr[],
  storedColumn: StoredColumn,
  addsIndexes: boolean,
): Search {
  if (table.store) return { ...byKeys(conditions, []), pushdown: pushDown(conditions, storedColumn) };
  const usable = comparisons(conditions, storedColumn).filter(({ stored }) => storedColumn(stored) !== undefined);
  const equalities = usable.filter(({ operator }) => operator === '==');
  const primary = keysOn(table.primaryKey, equalities, storedColumn);
  if (primary) return byKeys(conditions, primary, true);

  const equal = [...new Set(equalities.map(({ stored }) => storedColumn(stored) as number))].sort((a, b) => a - b);
  const keys = keysOn(
    addsIndexes ? equal : equal.filter((column) => table.indexed.includes(column)).slice(0, 1),
    equalities,
    storedColumn,
  );
  if (keys) return byKeys(conditions, keys);

  const ranges = [...table.indexed, ...table.primaryKey].map((column) => {
    const bound = (sign: string): Expr | undefined =>
      usable.find(
        ({ stored, operator }) =>
          storedColumn(stored) === column && isPrimitive(stored.type) && operator.startsWith(sign),
      )?.probe;
    return { column, low: bound('>'), high: bound('<') };
  });
  const range = ranges.find(({ low, high }) => low && high) ?? ranges.find(({ low, high }) => low ?? high);
  return { ...byKeys(conditions, []), ...(range && { range }) };
}

/** A search of an aggregation, which is indexed by its whole group key. */
function searchAggregation(
  { selection }: AggregationPlan,
  conditions: readonly Expr[],
  storedColumn: StoredColumn,
): Search {
  // A row starts with its timestamp, so a selected column is one further on.
  const columns = selection.groupBy.map(
    (key) =>
      selection.columns.findIndex(
        ({ value }) => value.kind === 'column' && key.kind === 'column' && value.index === key.index,
      ) + 1 || -1,
  );
  const equalities = comparisons(conditions, storedColumn).filter(({ operator }) => operator === '==');
  return byKeys(conditions, keysOn(columns, equalities, storedColumn) ?? []);
}

/** Where a side's columns start in the joined row. */
export function offsetOf(join: JoinInput, side: JoinSide): number {
  return side === join.left ? 0 : join.left.input.fields.length;
}

/** What a search of one side of a join has to meet, and how to tell that side's columns. */
export function conditionsOn(join: JoinInput, side: JoinSide): { conditions: Expr[]; storedColumn: StoredColumn } {
  const { input } = side;
  const offset = offsetOf(join, side);
  return {
    conditions: conjunctsOf(input.kind === 'stream' ? undefined : input.filter, join.on),
    storedColumn: (node) =>
      node.kind === 'column' && node.index >= offset && node.index < offset + input.fields.length
        ? node.index - offset
        : storedNodes(node),
  };
}

/** The table that holds a table's or a named window's rows. */
export function tableOf(app: AppPlan, name: string): TablePlan {
  return app.tables.get(name) ?? { name, fields: app.windows.get(name)?.fields ?? [], primaryKey: [], indexed: [] };
}

/** A search of rows that the whole app shares: those of a table, a named window or an aggregation. */
export function searchShared(
  app: AppPlan,
  name: string,
  conditions: readonly Expr[],
  storedColumn: StoredColumn,
  addsIndexes: boolean,
): Search {
  const aggregation = app.aggregations.get(name);
  return aggregation
    ? searchAggregation(aggregation, conditions, storedColumn)
    : searchTable(tableOf(app, name), conditions, storedColumn, addsIndexes);
}

/** How events of the other side find their partners in this one. */
export function searchSide(app: AppPlan, join: JoinInput, side: JoinSide): Search {
  const { conditions, storedColumn } = conditionsOn(join, side);
  if (side.input.kind !== 'stream') return searchShared(app, side.input.source, conditions, storedColumn, true);
  // Two windows share one index, so the sides take the same keys: those that either could be searched by.
  const keysFor = (each: JoinSide) => searchOwnRows(conjunctsOf(join.on), conditionsOn(join, each).storedColumn).keys;
  const opposite = new Set(keysFor(side === join.left ? join.right : join.left).map((key) => key.condition));
  return byKeys(
    conditions,
    keysFor(side).filter((key) => opposite.has(key.condition)),
  );
}

/** Whether a value stays the same while a partial match waits at a step. The last event of an open count does not. */
export function isSettledAt({ steps }: PatternInput, step: number, node: Expr): boolean {
  if (node.kind !== 'bound') return true;
  const owns = (operand: Operand): boolean => operand.kind === 'event' && operand.slot === node.slot;
  const owner = steps.slice(0, step).find(({ operands }) => operands.some(owns));
  if (owner?.kind !== 'count') return owner !== undefined;
  return owner.min === owner.max || (node.position === 0 && owner.min > 0);
}

/** How an event finds the partial matches that wait for it at one operand of a step. */
export function searchPartials(pattern: PatternInput, step: number, operand: Operand): Search {
  // A sequence has one partial match at a step at most, so an index would only cost.
  const canIndex = (stored: Expr): boolean =>
    !pattern.contiguous && nodesOf(stored).every((node) => isSettledAt(pattern, step, node));
  const slotOf: StoredColumn = (node) => (node.kind === 'bound' ? node.slot : undefined);
  return searchOwnRows(conjunctsOf(operand.filter), slotOf, canIndex);
}
