import type { AggregationPlan } from '../../plan/app.js';
import { readTime } from '../../plan/calendar.js';
import { Rollup } from '../../runtime/aggregation/rollup.js';
import { invoke, onBehalfOf } from '../calls.js';
import { type Code, commaList, identifier, js, NOTHING, quote } from '../code.js';
import { type Consumer, currentOnly, range, readsOf, TIME } from '../consumer.js';
import { emit } from '../expression.js';
import { evaluateKey } from '../keys.js';
import type { Reader, Scope } from '../scope.js';
import { compileStreamInput, declareReaders } from '../stream-input.js';
import { GroupCode } from './group.js';

/** An incremental aggregation. A cell is a group of the aggregation operator that also holds its latest plain values. */
export function compileAggregation(plan: AggregationPlan, scope: Scope): Reader[] {
  const { name, input, selection, time } = plan;
  const { build } = scope;
  const { module } = build;
  const width = input.fields.length;
  const selected = readsOf(selection.columns.map(({ value }) => value));
  const plain = range(width).filter((index) => selected.has(index));
  const code = new GroupCode(selection.aggregates, build, scope.options.host, {
    candidate: ['time', ...plain.map((index) => `c${index}`)],
    scratch: [],
  });
  scope.layout.aggregators = code.aggregators;
  if (!time) build.usesTimers(`the aggregation ${name}`, undefined);
  if (Object.keys(plan.retention).length > 0) build.readsClock = true;

  const noteIfLatest = (at: Code, valueAt: (index: number) => Code | undefined): Code => js`if (${at} >= group.time) {
    group.time = ${at};
    ${plain.map((index) => js`group.c${index} = ${valueAt(index)};`)}
  }`;
  const { all } = code.aggregators;
  const merge =
    all.every(({ callbacks }) => callbacks.merge) &&
    module.function(`${name}_merge`, [js`group`, js`later`], () => [
      js`if (group.rows === 0) ${code.open}(group);`,
      all.map(({ call, callbacks, field }) => {
        const states = [js`group.${identifier(field)}`, js`later.${identifier(field)}`];
        return onBehalfOf(
          call,
          invoke(call, module.bind(callbacks.merge, `${call.site.name}_merge`), states, [], build, 'upkeep'),
          build,
        );
      }),
      js`group.rows += later.rows;`,
      noteIfLatest(js`later.time`, (index) => js`later.c${index}`),
    ]);
  const rowOf = module.function(`${name}_rowOf`, [js`group`], () => {
    const inputs = {
      time: js`group.time`,
      columns: [...range(width).map((index) => js`group.c${index}`), ...code.results],
    };
    return js`return [${commaList([js`group.key`, ...selection.columns.map(({ value }) => emit(value, inputs, build))])}];`;
  });

  const rollup = module.name(name);
  const parts = js`{ newCell: (start) => new ${code.className}(start), merge: ${merge || js`undefined`}, rowOf: ${rowOf} }`;
  module.declare(js`const ${rollup} = new ${module.bind(Rollup)}(${module.bind(plan, 'plan')}, ${parts}, ${scope.host});
    ${module.bind(build.environment.stores, 'stores')}.aggregations.set(${quote(name)}, ${rollup});`);
  scope.addState('cells', rollup);

  const consumer: Consumer = {
    ...currentOnly(new Set([TIME, ...range(width)])),
    end: () => NOTHING,
    row(row) {
      const key = evaluateKey(selection.groupBy, row, build);
      const inflow = code.inflow(row, undefined);
      return js`{
        const at = ${time ? js`${module.bind(readTime)}(${emit(time, row, build)})` : build.now()};
        ${key.evaluate}
        ${inflow.evaluate}
        for (const group of ${rollup}.cellsFor(${key.whole}, at)) {
          ${code.add(inflow, undefined)}
          ${noteIfLatest(js`at`, (index) => row.columns[index])}
        }
      }`;
    },
  };
  return declareReaders([compileStreamInput(input, { scope, side: '', aggregatesAtOnce: false }, consumer)], scope);
}
