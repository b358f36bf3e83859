import type { Column, WindowFunction } from '../../plan/relational/relation.js';
import type { FrameAggregate } from '../../runtime/batch/window-functions.js';
import { type Code, js, type Part } from '../code.js';
import type { Inputs } from '../expression.js';
import { MeasureCode } from './measures.js';
import { NO_COLUMNS, type QueryContext, withColumns } from './unit.js';

/** The aggregation operator for an OVER clause. A row's number is its ticket. */
export function compileFrameAggregate(
  fn: WindowFunction & { readonly kind: 'aggregate' },
  columns: readonly Column[],
  query: QueryContext,
): FrameAggregate {
  const measures = new MeasureCode([{ ...fn, orderBy: [] }], query);
  const { unit, group } = measures;
  const position = { columns, batch: js`batch`, row: js`row` };
  const declare = (name: string, write: (row: Inputs) => Part): Code =>
    unit.module.function(name, [js`group`, js`batch`, js`row`], () => {
      const values = columns.map((_, at) => js`batch.columns[${at}][row]`);
      return unit.describingFailure(write(withColumns(NO_COLUMNS, columns, values)), [position]);
    });

  const add = declare('add', (row) => {
    const inflow = measures.inflow(row, js`row`);
    return [inflow.evaluate, group.add(inflow, undefined)];
  });
  const slides = group.aggregators.all.some(({ context }) => context.expiry !== 'never');
  const remove =
    slides &&
    declare('remove', (row) => {
      const inflow = measures.inflow(row, js`row`);
      return [
        inflow.evaluate,
        group.remove(inflow, js`[]`),
        js`${unit.module.bind(measures.throwReported, 'throwReported')}();`,
      ];
    });
  const result = declare('result', () => [
    js`if (group.rows === 0) ${group.open}(group);`,
    js`return ${group.results[0]};`,
  ]);
  const { value } = unit.module.run<Omit<FrameAggregate, 'release'>>(
    js`{ make: () => new ${group.className}(null), add: ${add}, remove: ${remove || js`undefined`}, result: ${result} }`,
  );
  return { ...value, release: measures.release };
}
