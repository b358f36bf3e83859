import { memo } from 'react';
import type { Field } from '../api/types';
import { Scroll } from '../ui/Scroll';
import { isNumeric, textOf } from './values';

export type Row = readonly unknown[];

interface DataTableProps {
  readonly label: string;
  readonly columns: readonly Field[];
  readonly rows: readonly Row[];
}

/** A cell shows this much at most, and its tooltip the rest. */
const LONG_TEXT = 60;

function Cell({ value, type }: { value: unknown; type: string }) {
  const text = textOf(value);
  const className = `${isNumeric(type) ? 'number' : ''} ${value === null ? 'muted' : ''}`;
  return (
    <td className={className} title={text.length > LONG_TEXT ? text : undefined}>
      {value === null ? <i>null</i> : text.replaceAll('\n', '↵')}
    </td>
  );
}

export const DataTable = memo(({ label, columns, rows }: DataTableProps) => {
  const numbered = [...columns.entries()];
  return (
    <Scroll label={label}>
      <table className="table data">
        <thead>
          <tr>
            {numbered.map(([column, { name, type }]) => (
              <th key={column} className={isNumeric(type) ? 'number' : ''}>
                {name}
                <span className="muted">{type}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows.entries()].map(([index, row]) => (
            <tr key={index}>
              {numbered.map(([column, { type }]) => (
                <Cell key={column} value={row[column]} type={type} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroll>
  );
});
