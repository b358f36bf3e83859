import type { Expiry } from '../sdk/index.js';
import type { AppPlan } from './app.js';
import { expiryOf } from './expiry.js';
import { type Call, type Expr, nodesOf } from './expression.js';
import { queriesOf } from './flow.js';
import type {
  Action,
  ConditionPlan,
  OnDemandPlan,
  QueryPlan,
  Selection,
  Step,
  StoredInput,
  WindowPlan,
} from './query.js';

/** A call, with what its `setup` is told of the place where it stands. */
export interface CallUse {
  readonly call: Call;
  readonly expiry?: Expiry;
  readonly window?: WindowPlan;
}

export function callsOfApp(app: AppPlan): CallUse[] {
  const keys = app.body.flatMap((part) => (part.kind === 'partition' ? part.keys : []));
  return [
    ...[...app.windows.values()].flatMap(({ window }) => inWindow(window)),
    ...[...app.aggregations.values()].flatMap(({ input, selection, time }) => [
      ...inInput(input),
      ...inSelection(selection, 'never'),
      ...inExprs(time),
    ]),
    ...keys.flatMap((key) =>
      key.kind === 'value' ? inExprs(key.value) : inExprs(...key.ranges.map((range) => range.condition)),
    ),
    ...queriesOf(app).flatMap((query) => callsOfQuery(query, app)),
  ];
}

export function callsOfQuery(query: QueryPlan, app: AppPlan): CallUse[] {
  return [...inInput(query.input), ...inSelection(query.selection, expiryOf(query, app)), ...inAction(query.action)];
}

export function callsOfOnDemand({ input, selection, action }: OnDemandPlan): CallUse[] {
  return [...(input ? inInput(input) : []), ...inSelection(selection, 'never'), ...(action ? inAction(action) : [])];
}

export function callsOfCondition({ aggregates, test }: ConditionPlan): CallUse[] {
  return [...aggregates.flatMap((call) => inCall({ call, expiry: 'oldest' })), ...inExprs(test)];
}

export function inExprs(...exprs: (Expr | undefined)[]): CallUse[] {
  return exprs
    .flatMap((expr) => (expr ? nodesOf(expr) : []))
    .flatMap((node) => (node.kind === 'call' ? [{ call: node.call }] : []));
}

function inCall(use: CallUse): CallUse[] {
  return [use, ...inExprs(...use.call.args.map((arg) => arg.value))];
}

function inWindow(window: WindowPlan | undefined): CallUse[] {
  return window ? inCall({ call: window.call, window }) : [];
}

function inStep(step: Step): CallUse[] {
  if (step.kind === 'process') return inCall({ call: step.call });
  return step.kind === 'filter' ? inExprs(step.condition) : inExprs(...step.values);
}

function inInput(input: QueryPlan['input'] | StoredInput): CallUse[] {
  switch (input.kind) {
    case 'stream':
      return [...input.before.flatMap(inStep), ...inWindow(input.window), ...input.after.flatMap(inStep)];
    case 'join':
      return [...inInput(input.left.input), ...inInput(input.right.input), ...inExprs(input.on)];
    case 'pattern':
      return input.steps.flatMap((step) => inExprs(...step.operands.map((operand) => operand.filter)));
    case 'aggregation':
      return inExprs(input.filter, input.per, ...input.within);
    default:
      return inExprs(input.filter);
  }
}

function inSelection({ groupBy, aggregates, columns, having, orderBy }: Selection, expiry: Expiry): CallUse[] {
  return [
    ...aggregates.flatMap((call) => inCall({ call, expiry: call.entry.definition.forever ? 'never' : expiry })),
    ...inExprs(...groupBy, ...columns.map(({ value }) => value), having, ...orderBy.map(({ value }) => value)),
  ];
}

function inAction(action: Action): CallUse[] {
  if (action.kind === 'insert') return [];
  return inExprs(action.on, ...(action.kind === 'delete' ? [] : action.set.map(({ value }) => value)));
}
