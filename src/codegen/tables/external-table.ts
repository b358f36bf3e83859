import type { Pushdown } from '../../plan/pushdown.js';
import type { Action } from '../../plan/query.js';
import type { Build } from '../build.js';
import { type Code, commaList, js, type Part, quote } from '../code.js';
import { columnsOfArray } from '../consumer.js';
import { emit, type Inputs } from '../expression.js';
import type { Guard } from '../scope.js';
import { type Visit, visitMatching, withStored } from './search.js';

export function bindExternal(name: string, { module, environment }: Build): Code {
  return module.bind(environment.stores.external(name), name);
}

/** Visits the rows that a table's store gives. The `slot` of each is the store's id for it. */
export function visitExternal(
  name: string,
  { pushdown, anyOne }: { pushdown: Pushdown; anyOne: boolean },
  inputs: Inputs,
  build: Build,
  visit: Visit,
): Code {
  const { module, environment } = build;
  const row = module.name('stored');
  const probes = js`() => [${commaList(pushdown.probes.map((probe) => emit(probe, inputs, build)))}]`;
  const width = environment.plan.tables.get(name)?.fields.length ?? 0;
  return js`for (const ${row} of ${bindExternal(name, build)}.find(${module.bind(pushdown, 'pushdown')}, ${probes}, ${quote(anyOne)})) {
    ${visit({ columns: columnsOfArray(js`${row}.values`, width), slot: js`${row}.id` })}
  }`;
}

/** Works out an update, an upsert or a delete from the rows as they are, and again if another client gets in between. */
export function changeExternal(
  action: Exclude<Action, { kind: 'insert' }>,
  row: Inputs,
  guard: Guard,
  build: Build,
): Part {
  const width = build.environment.plan.tables.get(action.target)?.fields.length;
  const find = visitMatching(action.target, action.on, row, build, (found) => {
    if (action.kind === 'delete') return js`changes.push({ kind: 'delete', id: ${found.slot} });`;
    const set = action.set.map(({ column, value }) => js`[${column}, ${emit(value, withStored(row, found), build)}]`);
    return [
      js`absent = false;`,
      guard.around(row, js`changes.push({ kind: 'update', id: ${found.slot}, set: [${commaList(set)}] });`),
    ];
  });
  return js`for (let attempt = 1; ; attempt++) {
    const changes = [];
    let absent = ${quote(action.kind === 'upsert')};
    ${find}
    ${action.kind === 'upsert' && js`if (absent) changes.push({ kind: 'insert', values: [${commaList(row.columns.slice(0, width))}] });`}
    const refusals = ${bindExternal(action.target, build)}.apply(changes, attempt, absent);
    if (refusals === undefined) continue;
    for (const error of refusals) ${guard.report(row)}
    break;
  }`;
}
