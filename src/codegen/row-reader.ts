import { type Expr, nodesOf } from '../plan/expression.js';
import { hoistedIn } from '../plan/hoist.js';
import type { Selection, StreamInput } from '../plan/query.js';
import type { RowReader } from '../runtime/state/state-shape.js';
import { argumentList } from './aggregation/group.js';
import type { Build } from './build.js';
import { evaluateArguments } from './calls.js';
import { type Code, commaList, js, type Part } from './code.js';
import { columnsOfArray, readsOf } from './consumer.js';
import { emit, emitTest } from './expression.js';
import { evaluateKey } from './keys.js';

/** A module of its own, since it is wanted only when a query's state has to be rebuilt. */
export function compileRowReader(input: StreamInput, { groupBy, aggregates }: Selection, build: Build): RowReader {
  const { module } = build;
  const row = { time: js`time`, columns: columnsOfArray(js`values`, input.fields.length) };
  const declare = (hint: string, body: () => Part): Code => module.function(hint, [js`time`, js`values`], body);
  const listOf = (exprs: readonly Expr[]): Code => module.bind([...readsOf(exprs)], 'reads');
  const filters = (input.window ? input.after : input.before).flatMap((step) =>
    step.kind === 'filter' ? step.condition : [],
  );

  const hoisted = hoistedIn(input).map((value) => {
    const isLost = nodesOf(value).some(({ kind }) => kind === 'now');
    const of = isLost ? js`undefined` : declare('hoisted', () => js`return ${emit(value, row, build)};`);
    return js`{ reads: ${listOf([value])}, of: ${of} }`;
  });
  const keyOf = declare('keyOf', () => {
    const tests = filters.map((filter) => js`if (!(${emitTest(filter, row, build)})) return undefined;`);
    const key = evaluateKey(groupBy, row, build);
    return [tests, key.evaluate, js`return ${key.whole};`];
  });
  const argsOf = declare('argsOf', () => {
    const all = aggregates.map((call) => evaluateArguments(call, row, build));
    return [all.map(({ evaluate }) => evaluate), js`return [${commaList(all.map(argumentList))}];`];
  });
  const reads = listOf([...filters, ...groupBy, ...aggregates.flatMap(({ args }) => args.map(({ value }) => value))]);
  return module.run<RowReader>(
    js`{ hoisted: [${commaList(hoisted)}], reads: ${reads}, keyOf: ${keyOf}, argsOf: ${argsOf} }`,
  ).value;
}
