import { columnsRead, type Expr } from '../../plan/expression.js';
import { commaList, js } from '../code.js';
import { emit } from '../expression.js';
import { NO_COLUMNS, type QueryContext, Unit } from './unit.js';

/** Works out an expression away from any loop. `columnValue` gives its columns, by id. */
export type Evaluator = (columnValue?: (id: number) => unknown) => unknown;

export function compileEvaluators(exprs: readonly Expr[], query: QueryContext): Evaluator[] {
  if (exprs.length === 0) return [];
  const unit = new Unit(query);
  const columns = NO_COLUMNS.columns.slice();
  for (const id of columnsRead(exprs)) columns[id] = js`columnValue(${id})`;
  const functions = exprs.map((expr) =>
    unit.module.function(
      'evaluate',
      [js`columnValue`],
      () => js`return ${emit(expr, { ...NO_COLUMNS, columns }, unit)};`,
    ),
  );
  return unit.module.run<Evaluator[]>(js`[${commaList(functions)}]`).value;
}
