import { type AggregateCall, type CallArgument, mapArguments } from '../../plan/expression.js';
import { onlyIf } from '../../plan/relational/conditions.js';
import type { Measure } from '../../plan/relational/relation.js';
import type { Group } from '../../runtime/aggregation/aggregators.js';
import { orderKey } from '../../runtime/batch/compare.js';
import { onDistinctRows } from '../../runtime/batch/distinct-rows.js';
import { type End, inOrder } from '../../runtime/batch/in-order.js';
import type { Prepared } from '../../runtime/prepared.js';
import type { Accumulator, AggregateContext } from '../../sdk/index.js';
import { GroupCode, type Inflow } from '../aggregation/group.js';
import { type Code, js, lines } from '../code.js';
import { emitTest, type Inputs } from '../expression.js';
import { type QueryContext, Unit } from './unit.js';

/** The id of the `local` that stands for a FILTER's result. No binder makes a negative one. */
const PASSED = -1;

/** The built-in aggregates whose result comes from the row at one end of their order. */
const ONE_END: ReadonlyMap<string, End> = new Map([
  ['any_value', 'first'],
  ['first', 'first'],
  ['last', 'last'],
]);

/** The aggregation operator, with what SQL adds to an aggregate: DISTINCT, ORDER BY and FILTER. */
export class MeasureCode {
  readonly unit: Unit;
  readonly group: GroupCode;
  /** What a `release` or a `remove` has thrown, and has yet to be thrown on. */
  private readonly reported: unknown[] = [];

  constructor(
    private readonly measures: readonly Omit<Measure, 'column'>[],
    query: QueryContext,
  ) {
    const calls = new Map(query.calls);
    for (const measure of measures) {
      const prepared = calls.get(measure.call.site) as Prepared<Accumulator, AggregateContext>;
      calls.set(measure.call.site, { ...prepared, callbacks: adapted(measure, prepared) });
    }
    this.unit = new Unit({ ...query, calls });
    this.group = new GroupCode(measures.map(callOf), this.unit, { report: (error) => this.reported.push(error) });
  }

  /** A row that fails an aggregate's FILTER is skipped as a null is, and its arguments are not evaluated. */
  inflow(row: Inputs, ticket?: Code): Inflow {
    const { unit, group, measures } = this;
    const passed = measures.map(({ filter }) => filter && unit.module.name('passed'));
    const tests = measures.map(({ filter }, at) => filter && js`const ${passed[at]} = ${emitTest(filter, row, unit)};`);
    const locals = new Map(passed.flatMap((name, at) => (name ? [[PASSED - at, name] as const] : [])));
    const inflow = group.inflow({ ...row, locals }, ticket);
    const byAggregator = [...inflow.byAggregator].map(([aggregator, args], at) => {
      const test = passed[at];
      return [aggregator, test ? { ...args, present: [test, ...args.present] } : args] as const;
    });
    return { ...inflow, evaluate: lines(tests, inflow.evaluate), byAggregator: new Map(byAggregator) };
  }

  readonly throwReported = (): void => {
    if (this.reported.length > 0) throw this.reported.splice(0)[0];
  };

  readonly release = (groups: readonly (Group | undefined)[]): void => {
    if (this.group.aggregators.all.some(({ callbacks }) => callbacks.release))
      for (const group of groups) group?.dispose();
    this.throwReported();
  };
}

function callOf({ call, filter, orderBy }: Omit<Measure, 'column'>, at: number): AggregateCall {
  const keys = orderBy.map(
    ({ value }): CallArgument => ({
      parameter: { name: 'key', type: 'any', nullable: true, optional: false, variadic: false, passing: 'value' },
      value,
      span: call.span,
    }),
  );
  const whole = { ...call, args: [...call.args, ...keys] };
  if (!filter) return whole;
  const passed = { kind: 'local', type: 'bool', id: PASSED - at } as const;
  return mapArguments(whole, (value) =>
    value.kind === 'column' || value.kind === 'literal' ? value : onlyIf(passed, value),
  );
}

/** The callbacks that a measure's states are kept by. */
export function adapted(
  { call, distinct, orderBy }: Omit<Measure, 'column'>,
  { callbacks, context }: Prepared<Accumulator, AggregateContext>,
): Accumulator {
  const inner = distinct ? onDistinctRows(callbacks) : callbacks;
  if (orderBy.length === 0) return inner;
  const keys = orderBy.map((key, at) => orderKey(key, call.args.length + at));
  const { definition, origin } = call.entry;
  const end = origin.kind === 'built-in' && !distinct ? ONE_END.get(definition.name) : undefined;
  return inOrder(inner, keys, context, end);
}
