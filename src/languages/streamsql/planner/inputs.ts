import { withArticle } from '../../../catalog/suggest.js';
import type { PartitionPlan } from '../../../plan/app.js';
import { computeFor, resolveCall } from '../../../plan/call.js';
import { column, type Expr, literal } from '../../../plan/expression.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import type { QueryPlan, Step, StreamInput } from '../../../plan/query.js';
import type { Field } from '../../../sdk/index.js';
import { bindCondition, bindExpression } from '../../sql/expressions/bind.js';
import { operatorCatalog } from '../../sql/expressions/built-ins.js';
import { type Binding, rowOf, type Scope } from '../../sql/expressions/scope.js';
import type { Call, Expression } from '../../sql/syntax/tree.js';
import { kindOf, walk } from '../../sql/syntax/walk.js';
import type { Select, WindowSpec } from '../syntax/tree.js';
import { unsupported } from '../syntax/words.js';
import type { AppBuilder } from './app.js';
import { bindingsFor, builtInCalled, scopeOf } from './expressions.js';
import { planAggregateWindow, typedLimit } from './windows.js';

/** A stream or a table that a query reads. */
export interface Source {
  readonly name: string;
  /** What expressions call it. */
  readonly qualifier: string;
  readonly fields: readonly Field[];
  readonly window: WindowSpec | undefined;
}

/** A FROM and a WHERE, planned. */
export interface Input {
  readonly plan: QueryPlan['input'];
  readonly bindings: readonly Binding[];
  /** What a result's aggregates cover: a window, the rows of a table that one tuple finds, or nothing. */
  readonly covers?: 'window' | 'rows';
  /** Whether several results can come at once, to be sorted. */
  readonly sortable?: boolean;
  readonly groupBy?: readonly Expr[];
  readonly partition?: PartitionPlan['keys'];
  /** The window gives no result until it has taken this many tuples. */
  readonly least?: number | undefined;
  /** The columns that stand for `openval` and `closeval`. */
  readonly limits?: ReadonlyMap<string, Expr>;
}

export function streamInput({ name, fields }: Source, before: readonly Step[] = []): StreamInput {
  return { kind: 'stream', source: name, before, window: undefined, after: [], fields };
}

function filterOf(scope: Scope, where: Expression | undefined): Step[] {
  return where ? [{ kind: 'filter', condition: bindCondition(scope, where) }] : [];
}

export function bindKeys(scope: Scope, keys: readonly Expression[] = []): Expr[] {
  return mapAll(keys, (key) => bindExpression(scope, key).value);
}

export function planStream({ env }: AppBuilder, source: Source, select: Select): Input {
  const bindings = bindingsFor(source.fields, source.qualifier);
  const scope = scopeOf(env, 'WHERE', bindings);
  const { forEach, where } = select;
  if (source.window) return planWindowed(scope, source, source.window, select);
  if (!forEach) return { plan: streamInput(source, filterOf(scope, where)), bindings };

  const list = bindExpression({ ...scope, place: 'FOREACH' }, forEach.list);
  if (!list.value.type.startsWith('array'))
    refuse('type-mismatch', `FOREACH needs a list, not ${withArticle(list.value.type)}`, list.span);
  const { text: name, span } = forEach.name;
  if (bindings.some((each) => each.name === name))
    refuse('duplicate-field', `The stream already has a field "${name}"`, span, 'Give the element another name.');
  const explode = operatorCatalog.find(['table'], 'explode');
  const call = resolveCall(explode, [{ ...list, field: undefined }], rowOf(scope), list.span);
  const outputs = computeFor(call, call.entry.definition.columns).map(({ type }) => ({
    name,
    type,
    index: bindings.length,
  }));
  const all = [...bindings, ...bindingsFor(outputs, undefined, bindings.length)];
  const steps: Step[] = [
    { kind: 'process', call: { ...call, outputs } },
    ...filterOf({ ...scope, bindings: all }, where),
  ];
  const fields = [...source.fields, ...outputs];
  return { plan: streamInput({ ...source, fields }, steps), bindings: all, sortable: true };
}

const LIMITS = ['openval', 'closeval'];

function readsLimits(scope: Scope, { targets, having, orderBy }: Select): boolean {
  let found = false;
  walk([targets, having, orderBy], (node) => {
    found ||= kindOf(node) === 'call' && LIMITS.includes(builtInCalled(scope, node as Call));
    return !found;
  });
  return found;
}

/**
 * Each group has windows of its own. Those by time or by field have the same limits in every group, so one window
 * serves all groups, and they close together. Tuples and predicates are counted and tested group by group.
 */
function planWindowed(scope: Scope, source: Source, spec: WindowSpec, select: Select): Input {
  if (select.forEach) unsupported('FOREACH with a window', select.forEach.list.span, 'Put the FOREACH in a subquery.');
  const { bindings } = scope;
  const { kind } = spec.dimension;
  const shared = kind === 'time' || kind === 'field';
  const groups = bindKeys(scope, select.groupBy);
  const keys = [...bindKeys(scope, spec.partitionBy), ...(shared ? [] : groups)];
  const [only, second] = keys;
  const key: Expr | undefined = second ? { kind: 'array', type: 'array<any>', elements: keys } : only;

  const limits = kind !== 'predicate' && readsLimits(scope, select) ? LIMITS : [];
  const extra = limits.map((name): Field => ({ name, type: 'double' }));
  const blanks: Step[] =
    extra.length > 0 ? [{ kind: 'compute', values: extra.map(() => literal(null, 'double')) }] : [];
  const fields = [...source.fields, ...extra];
  const row = { ...scope, bindings: [...bindings, ...bindingsFor(extra, undefined, bindings.length)] };
  const window = planAggregateWindow(row, spec, extra.length > 0 ? bindings.length : null);
  return {
    plan: { ...streamInput({ ...source, fields }, [...filterOf(scope, select.where), ...blanks]), window },
    bindings,
    covers: 'window',
    sortable: shared,
    groupBy: shared ? groups : [],
    partition: key ? [{ kind: 'value', source: source.name, value: key, takesNull: true }] : [],
    least: window.shape?.kind === 'slide' && !spec.partial ? window.shape.count : undefined,
    limits: new Map(
      limits.map((name, index) => [name, typedLimit(scope, spec, column(bindings.length + index, 'double'))]),
    ),
  };
}
