import { joinCondition } from '../../plan/relational/conditions.js';
import { type Column, columnsOf, type RelationOf, read } from '../../plan/relational/relation.js';
import type { Batch } from '../../plan/relational/table-source.js';
import { BATCH_ROWS } from '../../runtime/batch/batches.js';
import type { JoinTable } from '../../runtime/batch/join-table.js';
import { type Code, commaList, js, lines, type Part, when } from '../code.js';
import { emit, emitTest, type Inputs } from '../expression.js';
import { probe } from './probe.js';
import { NO_COLUMNS, type Position, type Unit, withColumns } from './unit.js';

/** What a row can pass through without leaving its variables. A join's rows come from its left. */
export type Step = RelationOf<'filter' | 'project' | 'join'>;

export interface Route {
  /** The columns of the batches that come in. */
  readonly columns: readonly Column[];
  readonly steps: readonly Step[];
}

/**
 * Runs a batch's rows from `from` up to `to`. Where rows multiply it stops early, so that no output grows without bound and a
 * query can be cancelled. `tables` has one for each join among the steps.
 */
export type Loop<State> = (
  batch: Batch,
  from: number,
  to: number,
  tables: readonly JoinTable[],
  state: State,
) => { readonly next: number; readonly output: Batch };

/** Where a loop's rows end up. Its code finds the loop's last argument in `state`, and may add to `work`. */
export interface Sink {
  readonly before: Part;
  row(row: Inputs): Part;
  readonly output: Code;
}

/** Declares a `Loop`, in which a scan, its filters, projections and joins and the sink are one piece of code. */
export function declareLoop({ columns, steps }: Route, sink: Sink, unit: Unit): Code {
  const { module } = unit;
  return module.function('run', [js`batch`, js`from`, js`to`, js`tables`, js`state`], () => {
    const start: Position = { columns, batch: js`batch`, row: js`row` };
    const { declare, values } = unit.open(start);
    const declarations: Part[] = [declare];
    const positions = [start];

    const write = (at: number, row: Inputs): Part => {
      const step = steps[at];
      if (!step) return sink.row(row);
      if (step.kind === 'filter') return when([emitTest(step.condition, row, unit)], write(at + 1, row));
      if (step.kind === 'project') return project(step, row, unit, (next) => write(at + 1, next));
      const table = module.name('table');
      const position = { columns: columnsOf(step.right), batch: js`${table}.rows`, row: module.name('partner') };
      declarations.push(js`const ${table} = tables[${positions.length - 1}];`, js`let ${position.row} = -1;`);
      positions.push(position);
      const site = { join: step, condition: joinCondition(step), table, position, declarations };
      return probe(site, row, unit, (next) => write(at + 1, next));
    };

    const body = write(0, withColumns(NO_COLUMNS, columns, values));
    const loop = js`for (; row < to && work < ${4 * BATCH_ROWS}; row++) {
      ${body}
    }`;
    return [
      declarations,
      sink.before,
      js`let row = from, work = 0;`,
      unit.describingFailure(loop, positions),
      js`return { next: row, output: ${sink.output} };`,
    ];
  });
}

function project({ outputs }: RelationOf<'project'>, row: Inputs, unit: Unit, then: (row: Inputs) => Part): Part {
  const statements: Code[] = [];
  const values = outputs.map(({ column, value }) => {
    const code = emit(value, row, unit);
    if (value.kind === 'column') return code;
    const name = unit.module.name(column.name);
    statements.push(js`const ${name} = ${code};`);
    return name;
  });
  return [
    statements,
    then(
      withColumns(
        NO_COLUMNS,
        outputs.map(({ column }) => column),
        values,
      ),
    ),
  ];
}

/** V8 follows each array literal through the whole loop to see if it escapes, which for dozens of them takes seconds. */
const MOST_LITERALS = 12;

/** Gathers these columns of each row into the loop's output. */
export function collecting(columns: readonly Column[], unit: Unit): Sink {
  const arrays = columns.map(() => unit.module.name('output'));
  const empty = columns.length > MOST_LITERALS ? js`Array.of()` : js`[]`;
  return {
    before: [js`let length = 0;`, arrays.map((array) => js`const ${array} = ${empty};`)],
    row: (row) =>
      lines(
        columns.map((column, at) => js`${arrays[at]}.push(${emit(read(column), row, unit)});`),
        js`length++;`,
      ),
    output: js`{ length, columns: [${commaList(arrays)}] }`,
  };
}
