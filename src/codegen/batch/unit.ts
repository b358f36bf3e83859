import type { Source } from '../../plan/diagnostic.js';
import type { Column } from '../../plan/relational/relation.js';
import type { Batch } from '../../plan/relational/table-source.js';
import { QueryError } from '../../runtime/batch/query-error.js';
import { Build, type PreparedCalls } from '../build.js';
import { type Code, commaList, js, lines, NOTHING, type Part } from '../code.js';
import type { Inputs } from '../expression.js';

/** What all of one query's modules are written from. */
export interface QueryContext {
  readonly calls: PreparedCalls;
  readonly source: Source;
}

/** A row in generated code: by column id, the code that reads it. */
export const NO_COLUMNS: Inputs = { time: NOTHING, columns: [] };

export function withColumns(row: Inputs, columns: readonly Column[], values: readonly Code[]): Inputs {
  const all = row.columns.slice();
  columns.forEach(({ id }, at) => {
    all[id] = values[at];
  });
  return { ...row, columns: all };
}

/** One row of a batch, both being variables of the generated code. */
export interface Position {
  readonly columns: readonly Column[];
  readonly batch: Code;
  readonly row: Code;
}

/** The writing of one module of a batch query. */
export class Unit extends Build {
  /** For code that reads a value straight from a batch, the variables of its column and its row. */
  readonly cells: Map<Code, { readonly array: Code; readonly row: Code }> = new Map();

  constructor(private readonly query: QueryContext) {
    super(undefined, query.calls, false);
  }

  /** Puts each of a batch's columns in a variable, and gives the code that reads it at the position. */
  open({ columns, batch, row }: Position): { readonly declare: Code; readonly values: Code[] } {
    const arrays = columns.map(({ name }) => this.module.name(name));
    const values = arrays.map((array) => {
      const value = js`${array}[${row}]`;
      this.cells.set(value, { array, row });
      return value;
    });
    return {
      declare: lines(arrays.map((array, at) => js`const ${array} = ${batch}.columns[${at}];`)),
      values,
    };
  }

  /** Turns what the statements throw into a `QueryError` about these rows. One whose number is -1 is left out. */
  describingFailure(statements: Part, positions: readonly Position[]): Code {
    const { source } = this.query;
    const fail = (error: unknown, ...rows: [Batch, number][]): QueryError => {
      const values = rows.flatMap(([batch, row], at) =>
        row < 0
          ? []
          : (positions[at]?.columns ?? []).map(({ name }, index) => [name, batch.columns[index]?.[row]] as const),
      );
      const origin = rows[0]?.[0].place?.(rows[0][1]);
      return new QueryError(error, source, { values: values.filter(([name]) => !name.startsWith('#')), origin });
    };
    return js`try {
      ${statements}
    } catch (error) {
      throw ${this.module.bind(fail)}(error, ${commaList(positions.map(({ batch, row }) => js`[${batch}, ${row}]`))});
    }`;
  }
}
