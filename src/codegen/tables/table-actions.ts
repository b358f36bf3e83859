import type { Action, Selection } from '../../plan/query.js';
import type { Field } from '../../sdk/index.js';
import { type Code, commaList, js, type Part } from '../code.js';
import { columnsOfArray, columnVariables } from '../consumer.js';
import { emit, type Inputs } from '../expression.js';
import type { Guard, Scope, Target } from '../scope.js';
import { bindExternal, changeExternal } from './external-table.js';
import { rowInSlot, visitMatching, withStored } from './search.js';

/** Where a query's selected rows go. */
export function actionTarget(action: Action, selection: Selection, scope: Scope): Target {
  const { tables } = scope.build.environment.plan;
  if (!tables.has(action.target)) return scope.target(action.target);
  return tableTarget(
    action,
    selection.columns.map(({ name, value }) => ({ name, type: value.type })),
    scope,
  );
}

/** Applies rows to a table one at a time. One that fails is an error record, and the others go on. */
export function tableTarget(action: Action, fields: readonly Field[], scope: Scope): Target {
  const { module } = scope.build;
  const row: Inputs = { time: js`time`, columns: columnVariables(fields.length) };
  const guard = scope.guard(undefined, fields);
  const apply = module.function(`${action.kind}_${action.target}`, [row.time, ...row.columns], () =>
    guard.around(row, change(action, row, guard, scope)),
  );
  const one = (time: Code, values: readonly Code[]): Code => js`${apply}(${commaList([time, ...values])});`;
  const rowOf = (change: Code): Inputs => ({
    time: js`${change}.time`,
    columns: columnsOfArray(js`${change}.values`, fields.length),
  });
  const isExternal = scope.build.environment.plan.tables.get(action.target)?.store !== undefined;
  const leftOf = (events: Code): Code =>
    isExternal && action.kind === 'insert'
      ? js`${bindExternal(action.target, scope.build)}.insertAll(${events}, (change, error) => { ${guard.report(rowOf(js`change`))} })`
      : events;
  return {
    // The query may be walking this very table, so its rows wait for the end of the chunk.
    chunked: true,
    one,
    many: (events) =>
      js`for (const change of ${leftOf(events)}) ${one(js`change.time`, columnsOfArray(js`change.values`, fields.length))}`,
  };
}

function change(action: Action, row: Inputs, guard: Guard, { build }: Scope): Part {
  const { plan, stores } = build.environment;
  const isExternal = plan.tables.get(action.target)?.store !== undefined;
  if (isExternal && action.kind !== 'insert') return changeExternal(action, row, guard, build);
  const table = isExternal
    ? bindExternal(action.target, build)
    : build.module.bind(stores.table(action.target), action.target);
  // An upsert's row may go on with values that only its assignments read.
  const width = plan.tables.get(action.target)?.fields.length;
  const insert = js`${table}.insert([${commaList(row.columns.slice(0, width))}]);`;
  if (action.kind === 'insert') return insert;

  // All are found before any changes, since a change may move a row within the index that is being walked.
  const find = [
    js`const found = [];`,
    visitMatching(action.target, action.on, row, build, ({ slot }) => js`found.push(${slot});`, {
      findsNull: action.kind === 'upsert' && action.findsNull,
    }),
  ];
  if (action.kind === 'delete') return [find, js`for (const slot of found) ${table}.delete(slot);`];

  const before = withStored(row, rowInSlot(action.target, js`slot`, build));
  const update = [
    js`const changed = ${table}.valuesAt(slot);`,
    action.set.map(({ column, value }) => js`changed[${column}] = ${emit(value, before, build)};`),
    js`${table}.update(slot, changed);`,
  ];
  return [
    find,
    js`for (const slot of found) {
      ${guard.around(row, update)}
    }`,
    action.kind === 'upsert' && js`if (found.length === 0) ${insert}`,
  ];
}
