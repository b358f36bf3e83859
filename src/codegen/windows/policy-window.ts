import type { WindowPlan } from '../../plan/query.js';
import { type PolicySite, PolicyWindow } from '../../runtime/policy-window.js';
import type { WindowPolicy, WindowSetupContext } from '../../sdk/index.js';
import { evaluateArguments, invoke, onBehalfOf } from '../calls.js';
import { finallyDo, js } from '../code.js';
import { arrayOf, type Consumer, currentOnly, range, readsOf, rowOfEvent, TIME, union } from '../consumer.js';
import type { WindowPlace } from './window.js';

/** A window whose callbacks decide what happens to each row. */
export function compilePolicy(plan: WindowPlan, { scope, guard, role, fields }: WindowPlace, next: Consumer): Consumer {
  const { call } = plan;
  const { build } = scope;
  const { module } = build;
  const policy = build.prepared<WindowPolicy, WindowSetupContext>(call);
  build.readsClock = true;
  if (policy.callbacks.onTimer) build.usesTimers(`the window ${call.site.name}`, call.span);

  const held = { ...rowOfEvent(js`row`, fields.length, false), memo: next.memo && js`row.memo` };
  const entering = { ...held, counts: js`counts`, held: js`(counts && row.inside)` };
  const expired = { ...held, expired: true, time: js`time` };
  const outlet = module.name('outlet');
  module.declare(js`const ${outlet} = {
    current: ${scope.function('current', [js`row`, js`counts`], () => guard.around(entering, next.row(entering)))},
    hold: ${scope.function('hold', [js`row`], () => next.hold && guard.around(held, next.hold(held)))},
    leave: ${scope.function('leave', [js`row`], () => next.reads.leaving && next.leave(held))},
    expired: ${scope.function('expired', [js`row`, js`time`], () => next.reads.expired && guard.around(expired, next.row(expired)))},
    reset: ${scope.function('reset', [], next.reset)},
    end: ${scope.function('end', [], next.end)},
  };`);
  const site: PolicySite = { plan, policy, host: scope.options.host, memo: next.memo };
  const state = scope.addState(
    role,
    js`new ${module.bind(PolicyWindow)}(${module.bind(site, 'policy')}, ${outlet}, s)`,
  );

  const { reads } = next;
  const needed = union(
    reads.current,
    reads.expired,
    reads.leaving,
    guard.reads,
    call.entry.definition.compiles ? range(fields.length) : [],
  );
  const stored = scope.holds(role, needed, fields.length);
  scope.layout.extensions.set(role, policy);
  const end = js`${state}.endInput();`;
  return {
    ...currentOnly(union(stored, readsOf(call.args.map((argument) => argument.value)), [TIME])),
    end: () => end,
    row(row) {
      const args = evaluateArguments(call, row, build);
      const received = js`${state}.receive(${build.timestamp(row.time)}, ${arrayOf(row, stored)})`;
      const onRow = invoke(
        call,
        module.bind(policy.callbacks.onRow, call.site.name),
        [state, received, ...args.values],
        [],
        build,
      );
      return js`${args.evaluate}
        ${finallyDo(onBehalfOf(call, onRow, build), row.alone && end)}`;
    },
  };
}
