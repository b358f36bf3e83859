import { columnsOf, type RelationOf } from '../../plan/relational/relation.js';
import type { GroupKind, GroupTable } from '../../runtime/batch/group-table.js';
import { type Code, commaList, js } from '../code.js';
import { emit } from '../expression.js';
import { CellCode } from './cells.js';
import { findKey } from './find-key.js';
import { collecting, declareLoop, type Loop, type Route, type Sink } from './loop.js';
import { MeasureCode } from './measures.js';
import type { QueryContext } from './unit.js';

export interface CompiledAggregate {
  /** Its output is the input rows that a full table had no group for. */
  readonly loop: Loop<GroupTable>;
  readonly kind: GroupKind;
}

export function compileAggregate(
  aggregate: RelationOf<'aggregate'>,
  route: Route,
  query: QueryContext,
): CompiledAggregate {
  const measures = new MeasureCode(aggregate.measures, query);
  const { unit, group } = measures;
  const cells = CellCode.of(group.aggregators.all, unit);
  const loop = declareLoop(route, grouping(aggregate, measures, cells), unit);
  const make = unit.module.function('make', [], () => js`return new ${group.className}(null);`);
  const whole = unit.module.function('whole', [js`state`, js`id`], () => [
    js`const group = state.groups[id] ?? ${make}();`,
    js`if (group.rows === 0) ${group.open}(group);`,
    cells?.flush(),
    js`return group;`,
  ]);
  const { value } = unit.module.run<
    Pick<GroupKind, 'make' | 'open' | 'whole' | 'results'> & { loop: Loop<GroupTable> }
  >(
    js`{ loop: ${loop}, make: ${make}, open: ${group.open}, whole: ${whole}, results: ${declareResults(aggregate, measures, whole)} }`,
  );
  const keyTypes = aggregate.keys.map(({ value }) => value.type);
  return {
    loop: value.loop,
    kind: {
      ...value,
      keyTypes,
      cellsEach: cells?.width,
      aggregators: group.aggregators.all,
      release: measures.release,
    },
  };
}

function grouping({ input, keys }: RelationOf<'aggregate'>, measures: MeasureCode, cells: CellCode | undefined): Sink {
  const { unit, group } = measures;
  const overflow = collecting(columnsOf(input), unit);
  const before = [js`const { groups, isFull } = state;`];
  return {
    before: [before, overflow.before],
    output: overflow.output,
    row(row) {
      const values = keys.map(({ value }) => value);
      const key = findKey(js`state.index`, values, row, unit);
      before.push(key.declare);
      const inflow = measures.inflow(row);
      const admitted = values.reduce((earlier, value, at) => {
        const known = key.owns[at];
        const added = js`state.admitPart(${at}, ${emit(value, row, unit)})`;
        const own = known ? js`(${known} < 0 ? ${added} : ${known})` : added;
        return at === 0 ? own : js`state.index.pairs[${at - 1}].intern(${earlier}, ${own})`;
      }, js`0`);
      return js`let id = ${key.id};
      if (id < 0 && isFull) {
        ${overflow.row(row)}
      } else {
        ${inflow.evaluate}
        if (id < 0) id = state.admit(${admitted});
        ${cells ? cells.add(inflow) : [js`const group = groups[id];`, group.add(inflow, undefined)]}
      }`;
    },
  };
}

function declareResults({ keys }: RelationOf<'aggregate'>, { unit, group }: MeasureCode, whole: Code): Code {
  const { module } = unit;
  const arrays = group.results.map(() => module.name('results'));
  const loop = js`for (; row < keys.length; row++) {
    const group = ${whole}(state, first + row);
    ${group.results.map((result, at) => js`${arrays[at]}.push(${result});`)}
  }`;
  const position = { columns: keys.map(({ column }) => column), batch: js`keys`, row: js`row` };
  return module.function('results', [js`state`, js`keys`, js`first`], () => [
    arrays.map((array) => js`const ${array} = [];`),
    arrays.length > 0 && [js`let row = 0;`, unit.describingFailure(loop, [position])],
    js`return { length: keys.length, columns: [...keys.columns, ${commaList(arrays)}] };`,
  ]);
}
