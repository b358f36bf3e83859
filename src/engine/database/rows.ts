import { type Code, js, objectOf } from '../../codegen/code.js';
import { Module } from '../../codegen/module.js';
import type { Batch } from '../../plan/relational/table-source.js';
import type { Field } from '../../sdk/index.js';
import type { Row } from './api.js';

export type RowMaker = (columns: Batch['columns'], row: number) => Row;
type Filler = (rows: Row[], at: number, batch: Batch) => void;

/** A query that runs again has the same list of fields. */
const fillers = new WeakMap<readonly Field[], Filler>();

function literalOf(fields: readonly Field[], column: (index: number) => Code): Code {
  return objectOf(fields, (index) => js`${column(index)}[row]`);
}

export function rowMaker(fields: readonly Field[]): RowMaker {
  const literal = literalOf(fields, (index) => js`columns[${index}]`);
  return new Module().run<RowMaker>(js`(columns, row) => (${literal})`).value;
}

function fillerFor(fields: readonly Field[]): Filler {
  const column = (index: number): Code => js`c${index}`;
  return new Module().run<Filler>(js`(rows, at, { length, columns }) => {
    ${fields.map((_, index) => js`const ${column(index)} = columns[${index}];`)}
    for (let row = 0; row < length; row++) rows[at + row] = ${literalOf(fields, column)};
  }`).value;
}

/** Makes the array at its full length, since growing it would cost as much as making the rows. */
export function rowsOfBatches(fields: readonly Field[], batches: Batch[]): Row[] {
  const fill = fillers.get(fields) ?? fillerFor(fields);
  fillers.set(fields, fill);
  const rows = new Array<Row>(batches.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const batch of batches) {
    fill(rows, at, batch);
    at += batch.length;
  }
  return rows;
}
