import type { NamedWindowPlan } from '../../plan/app.js';
import { type Code, commaList, js, lines, NOTHING, when } from '../code.js';
import { type Consumer, eventOfRow, type Row, range, TIME } from '../consumer.js';
import type { Reader, Scope, Target } from '../scope.js';
import { declareIntake } from '../stream-input.js';
import { compileWindow } from './window.js';

/** A window that keeps a table of its rows for joins and on-demand queries, and publishes what enters and leaves. */
export function compileNamedWindow(plan: NamedWindowPlan, published: Target, scope: Scope): Reader {
  const { name, fields, publishes } = plan;
  const { build } = scope;
  const { module } = build;
  const table = build.environment.stores.table(name);
  const rows = module.bind(table, name);
  const chunk = module.name('chunk');
  module.declare(js`let ${chunk} = [];`);
  const publish = scope.function('publish', [], () => [
    js`const events = ${chunk};`,
    js`${chunk} = [];`,
    scope.outlet(published).many(js`events`),
  ]);
  const end = js`if (${chunk}.length > 0) ${publish}(s);`;

  const everything = new Set([TIME, ...range(fields.length)]);
  const hold = (row: Row): Code => js`${row.memo} = ${rows}.insert([${commaList(row.columns)}], ${row.tickets[0]});`;
  const contents: Consumer = {
    hold,
    reads: { current: everything, expired: publishes === 'current' ? undefined : everything, leaving: new Set() },
    memo: table.memo,
    row: (row) =>
      lines(
        !row.expired && when([row.held], hold(row)),
        (row.expired || publishes !== 'expired') && js`${chunk}.push(${eventOfRow(row, build)});`,
        row.alone && end,
      ),
    leave: ({ memo }) => js`if (${memo} !== null) ${rows}.delete(${memo});`,
    reset: () => NOTHING,
    end: () => end,
  };
  const guard = scope.guard(name, fields);
  const window = compileWindow(
    plan.window,
    { scope, guard, role: 'window', fields, aggregatesAtOnce: false, storedLater: true },
    contents,
  );
  return declareIntake(name, [window], false, scope);
}
