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

/** A call, or the name of a table, named window or aggregation that is searched. */
type Content = CallUse | string;

const callsAmong = (contents: readonly Content[]): CallUse[] => contents.filter((each) => typeof each !== 'string');

export function callsOfApp(app: AppPlan): CallUse[] {
  return callsAmong(inApp(app));
}

export function storesSearchedBy(app: AppPlan): string[] {
  return inApp(app).filter((each) => typeof each === 'string');
}

function inApp(app: AppPlan): Content[] {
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
    ...queriesOf(app).flatMap((query) => inQuery(query, app)),
  ];
}

export function callsOfQuery(query: QueryPlan, app: AppPlan): CallUse[] {
  return callsAmong(inQuery(query, app));
}

function inQuery(query: QueryPlan, app: AppPlan): Content[] {
  return [...inInput(query.input), ...inSelection(query.selection, expiryOf(query, app)), ...inAction(query.action)];
}

export function callsOfOnDemand({ input, selection, action }: OnDemandPlan): CallUse[] {
  return callsAmong([
    ...(input ? inInput(input) : []),
    ...inSelection(selection, 'never'),
    ...(action ? inAction(action) : []),
  ]);
}

export function callsOfCondition({ aggregates, test }: ConditionPlan): CallUse[] {
  return callsAmong([...aggregates.flatMap((call) => inCall({ call, expiry: 'oldest' })), ...inExprs(test)]);
}

export function callsOfExprs(...exprs: (Expr | undefined)[]): CallUse[] {
  return callsAmong(inExprs(...exprs));
}

function inExprs(...exprs: (Expr | undefined)[]): Content[] {
  return exprs
    .flatMap((expr) => (expr ? nodesOf(expr) : []))
    .flatMap((node): Content[] =>
      node.kind === 'call' ? [{ call: node.call }] : node.kind === 'exists' ? [node.table] : [],
    );
}

function inCall(use: CallUse): Content[] {
  return [use, ...inExprs(...use.call.args.map((arg) => arg.value))];
}

function inWindow(window: WindowPlan | undefined): Content[] {
  return window ? inCall({ call: window.call, window }) : [];
}

function inStep(step: Step): Content[] {
  if (step.kind === 'process') return inCall({ call: step.call });
  return step.kind === 'filter' ? inExprs(step.condition) : inExprs(...step.values);
}

function inInput(input: QueryPlan['input'] | StoredInput): Content[] {
  switch (input.kind) {
    case 'stream':
      return [...input.before.flatMap(inStep), ...inWindow(input.window), ...input.after.flatMap(inStep)];
    case 'join':
      return [...inInput(input.left.input), ...inInput(input.right.input), ...inExprs(input.on)];
    case 'pattern':
      return input.steps.flatMap((step) => inExprs(...step.operands.map((operand) => operand.filter)));
    case 'aggregation':
      return [input.source, ...inExprs(input.filter, input.per, ...input.within)];
    default:
      return [input.source, ...inExprs(input.filter)];
  }
}

function inSelection({ groupBy, aggregates, columns, having, orderBy }: Selection, expiry: Expiry): Content[] {
  return [
    ...aggregates.flatMap((call) => inCall({ call, expiry: call.entry.definition.forever ? 'never' : expiry })),
    ...inExprs(...groupBy, ...columns.map(({ value }) => value), having, ...orderBy.map(({ value }) => value)),
  ];
}

function inAction(action: Action): Content[] {
  if (action.kind === 'insert') return [];
  return inExprs(action.on, ...(action.kind === 'delete' ? [] : action.set.map(({ value }) => value)));
}
