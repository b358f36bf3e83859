import type { ConditionPlan } from '../plan/query.js';
import type { Group } from '../runtime/aggregation/aggregators.js';
import { CompiledCondition, type ConditionCode } from '../runtime/condition.js';
import type { Host } from '../runtime/host.js';
import type { Condition } from '../sdk/index.js';
import { GroupCode } from './aggregation/group.js';
import type { Build } from './build.js';
import { js } from './code.js';
import { rowOfEvent } from './consumer.js';
import { emitTest } from './expression.js';

/** Compiles the text that a window policy handed to `ctx.compile`, for rows of `width` columns. */
export function compileCondition(
  { aggregates, test }: ConditionPlan,
  width: number,
  host: Host,
  build: Build,
): () => Condition {
  const { module } = build;
  const code = new GroupCode(aggregates, build, host);
  const row = rowOfEvent(js`row`, width, false);

  const add = module.function('add', [js`group`, js`row`, js`ticket`, js`heldRows`], () => {
    const inflow = code.inflow(row, js`ticket`);
    return [inflow.evaluate, code.add(inflow, js`heldRows()`), js`return { group, ${inflow.contribution} };`];
  });
  const holds = module.function('holds', [js`group`, js`row`, js`first`, js`last`], () => {
    const condition = emitTest(
      test,
      {
        time: row.time,
        columns: [...row.columns, ...code.results],
        bound: ({ slot, part }) =>
          js`${slot === 0 ? js`first` : js`last`}${part === 'time' ? js`.time` : js`.values[${part}]`}`,
      },
      build,
    );
    return js`if (group.rows > 0) return ${condition};
      ${code.open}(group);
      try {
        return ${condition};
      } finally {
        ${code.close}(group);
      }`;
  });
  const { value } = module.run<ConditionCode & { newGroup(): Group }>(
    js`{ add: ${add}, holds: ${holds}, close: ${code.close}, newGroup: () => new ${code.className}(null) }`,
  );
  return () => new CompiledCondition(value, value.newGroup());
}
