import { commaList, js, quote } from '../../codegen/code.js';
import { Module } from '../../codegen/module.js';
import type { Batch } from '../../plan/relational/table-source.js';
import type { Field } from '../../sdk/index.js';
import type { Row } from './api.js';

export type RowMaker = (columns: Batch['columns'], row: number) => Row;

/** An object literal for these fields, which is several times as fast as setting them one by one. */
export function rowMaker(fields: readonly Field[]): RowMaker {
  const members = fields.map(({ name }, index) => {
    // Only as a computed key does `__proto__` make a property.
    const key = name === '__proto__' ? js`[${quote(name)}]` : quote(name);
    return js`${key}: columns[${index}][row]`;
  });
  return new Module().run<RowMaker>(js`(columns, row) => ({ ${commaList(members)} })`).value;
}
