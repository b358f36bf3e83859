import type { AppPlan } from '../plan/app.js';
import { callsOfExprs } from '../plan/contents.js';
import { activeSides, canAggregateAtOnce, expiryOf, isWindowed, keepsForEver } from '../plan/expiry.js';
import { nodesOf } from '../plan/expression.js';
import { sourcesOf } from '../plan/flow.js';
import { hoistedIn } from '../plan/hoist.js';
import type { QueryPlan, StreamInput } from '../plan/query.js';
import { once } from '../runtime/once.js';
import { type GroupingOptions, selectGroups } from './aggregation/grouping.js';
import type { Tracking } from './aggregation/tracking.js';
import type { Consumer } from './consumer.js';
import { countedTarget, tappedTarget } from './counting.js';
import { compileJoin } from './join.js';
import { compileOutput } from './output.js';
import { compilePattern } from './pattern.js';
import { Projection, selectEach } from './projection.js';
import { compileRowReader } from './row-reader.js';
import type { Reader, Scope } from './scope.js';
import { widthAfter } from './steps.js';
import { compileStreamInput, declareReaders, windowRole } from './stream-input.js';
import { actionTarget } from './tables/table-actions.js';

/** Operators are compiled from the last to the first, because each must know what those after it read. */
export function compileQuery(query: QueryPlan, scope: Scope): Reader[] {
  const { input, selection, rate, events, span } = query;
  const { plan } = scope.build.environment;
  const width = input.fields.length;
  const label = scope.options.host.label ?? '';
  const tapped = tappedTarget(actionTarget(query.action, selection, scope), label, scope.build);
  const target = countedTarget(tapped, label, scope.build);
  const outlet = compileOutput({ selection, rate, width, windowed: isWindowed(input, plan), span }, target, scope);
  const projection = new Projection(selection, width, outlet, scope.build);
  const rowsLeave = expiryOf(query, plan) !== 'never';
  if (rowsLeave)
    scope.layout.follows = sourcesOf(query).flatMap((name) => (plan.windows.has(name) ? `window ${name}` : []));

  if (input.kind !== 'stream') {
    const someLast =
      input.kind === 'join' && activeSides(input).some((side) => side.outer && keepsForEver(side.input, plan));
    const guard = scope.guard(undefined, input.fields);
    const selector = compileSelector(projection, {
      scope,
      guard,
      events,
      tracking: rowsLeave ? { kind: 'receipts', someLast } : { kind: 'none' },
      showsAllThatLeave: false,
    });
    return declareReaders(
      input.kind === 'join' ? compileJoin(input, scope, selector) : compilePattern(input, span, scope, selector),
      scope,
    );
  }

  const aggregatesAtOnce = canAggregateAtOnce(query, input) && !scope.build.environment.keepRows;
  const tracking = aggregatesAtOnce ? { kind: 'none' as const } : trackingFor(input, rowsLeave);
  const { layout } = scope;
  layout.atOnce = aggregatesAtOnce;
  layout.width = width - widthAfter(input.after, 0) - hoistedIn(input).length;
  const reader = once(() => compileRowReader(input, selection, scope.build.another()));
  if (rowsLeave && !scope.partitioned && mirrorsNamedWindow(query, input, plan)) {
    layout.reader = reader;
    layout.namedRows = scope.build.environment.stores.table(input.source);
  } else if (tracking.kind === 'window') {
    layout.reader = reader;
    const args = selection.aggregates.flatMap((call) => call.args.map(({ value }) => value));
    layout.callsOnLeaving = rowsLeave && callsOfExprs(...args).length > 0;
  }
  // A policy's reset makes rows leave without showing them.
  const showsAllThatLeave =
    events !== 'current' && input.after.length === 0 && tracking.kind === 'window' && input.window?.order !== 'any';
  const selector = compileSelector(projection, {
    scope,
    guard: scope.guardSource(input.source),
    events,
    tracking,
    showsAllThatLeave,
  });
  return declareReaders([compileStreamInput(input, { scope, side: '', aggregatesAtOnce }, selector)], scope);
}

export function compileSelector(projection: Projection, options: GroupingOptions): Consumer {
  const { aggregates, groupBy } = projection.selection;
  return aggregates.length > 0 || groupBy.length > 0
    ? selectGroups(projection, options)
    : selectEach(projection, options.events);
}

function trackingFor({ window, after }: StreamInput, rowsLeave: boolean): Tracking {
  const holdsRows = window !== undefined && window.order !== 'never' && after.every((step) => step.kind === 'filter');
  return holdsRows ? { kind: 'window', role: windowRole(''), rowsLeave } : { kind: rowsLeave ? 'receipts' : 'none' };
}

/** Whether a query's aggregates follow from the contents of the named window that it reads, which have no times. */
function mirrorsNamedWindow({ selection }: QueryPlan, { source, window, before }: StreamInput, plan: AppPlan): boolean {
  const filters = before.flatMap((step) => (step.kind === 'filter' ? step.condition : []));
  const args = selection.aggregates.flatMap((call) => call.args.map(({ value }) => value));
  const nodes = [...filters, ...selection.groupBy, ...args].flatMap(nodesOf);
  return (
    !window &&
    plan.windows.get(source)?.window.shape?.kind === 'slide' &&
    filters.length === before.length &&
    nodes.every(({ kind }) => kind !== 'eventTime' && kind !== 'now')
  );
}
