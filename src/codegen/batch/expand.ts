import { type Column, columnsOf, type RelationOf, read } from '../../plan/relational/relation.js';
import type { BatchBuilder } from '../../runtime/batch/batches.js';
import { type Emitter, MOST_EMITTED } from '../../runtime/batch/emitter.js';
import { resultChecker } from '../../runtime/errors/failure.js';
import { type TableCallbacks, type TableContext, ValueError } from '../../sdk/index.js';
import { evaluateArguments, invoke, onBehalfOf, quickTypeTest } from '../calls.js';
import { type Code, commaList, js, when } from '../code.js';
import { emit } from '../expression.js';
import { declareLoop, type Loop, type Route, type Sink } from './loop.js';
import { type QueryContext, Unit } from './unit.js';

export interface CompiledExpand {
  readonly loop: Loop<Emitter>;
  readonly emitInto: (emitter: Emitter, output: BatchBuilder) => TableContext['emit'];
}

export function compileExpand(expand: RelationOf<'expand'>, route: Route, query: QueryContext): CompiledExpand {
  const unit = new Unit(query);
  const loop = declareLoop(route, expanding(expand, unit), unit);
  const emitInto = declareEmit(expand.columns, columnsOf(expand.input).length, unit);
  return unit.module.run<CompiledExpand>(js`{ loop: ${loop}, emitInto: ${emitInto} }`).value;
}

/** `emit` appends only the function's own columns. The input's are filled in once the call has returned. */
function expanding({ input, call, outer, columns }: RelationOf<'expand'>, unit: Unit): Sink {
  const carried = columnsOf(input);
  const process = unit.module.bind(unit.prepared<TableCallbacks>(call).callbacks.process, call.site.name);
  const nulls = columns.map((_, at) => js`output.columns[${carried.length + at}].push(null);`);
  return {
    before: js`const { output, context } = state;`,
    output: js`output.take()`,
    row(row) {
      const { evaluate, values, present } = evaluateArguments(call, row, unit);
      return js`${evaluate}
      let filled = output.length;
      ${onBehalfOf(call, invoke(call, process, [js`context`, ...values], present, unit), unit)}
      if (state.aside !== undefined) {
        state.carried = [${commaList(carried.map((column) => emit(read(column), row, unit)))}];
        filled = 0;
        work += ${MOST_EMITTED};
      }
      ${outer && when([js`filled === output.length`, js`state.aside === undefined`], [nulls, js`output.length++;`])}
      for (; filled < output.length; filled++, work++) {
        ${carried.map((column, at) => js`output.columns[${at}].push(${emit(read(column), row, unit)});`)}
      }`;
    },
  };
}

function declareEmit(columns: readonly Column[], offset: number, { module }: Unit): Code {
  const values = columns.map((_, at) => js`a${at}`);
  const refuse = (count: number): never => {
    throw new ValueError(`it declares ${columns.length} columns, but emitted ${count} values`);
  };
  const checks = columns.map(({ name, type }, at) => {
    const fits = quickTypeTest(js`a${at}`, type);
    return when(
      [fits && js`!(${fits})`],
      js`a${at} = ${module.bind(resultChecker(type, `value for ${name}`), 'check')}(a${at});`,
    );
  });
  return module.function(
    'emitInto',
    [js`emitter`, js`output`],
    () => js`return function emit(${commaList(values)}) {
    if (arguments.length !== ${columns.length}) ${module.bind(refuse)}(arguments.length);
    ${checks}
    ${values.map((value, at) => js`output.columns[${offset + at}].push(${value});`)}
    if (++output.length >= ${MOST_EMITTED}) emitter.setAside();
  };`,
  );
}
