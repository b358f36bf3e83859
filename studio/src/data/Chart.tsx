import './data.css';
import { ChartLine } from 'lucide-react';
import { useState } from 'react';
import { Select } from '../ui/Field';
import { Empty } from '../ui/states';
import type { Row } from './DataTable';
import { type Line, Plot } from './Plot';
import type { Table } from './tabulate';
import { formatCount, isNumeric, textOf } from './values';

/** As many as there are colours. */
const MOST_LINES = 6;

function numberOf(value: unknown): number | null {
  const number = Number(value ?? Number.NaN);
  return Number.isFinite(number) ? number : null;
}

function linesByGroup(rows: readonly Row[], valueAt: number, groupAt: number): Line[] {
  const groups = rows.map((row) => textOf(row[groupAt]));
  return [...new Set(groups)].sort().map((name) => ({
    name,
    values: rows.map((row, index) => (groups[index] === name ? numberOf(row[valueAt]) : null)),
  }));
}

function valueUpTo(values: Line['values'], last = Number.POSITIVE_INFINITY): string {
  const value = values.findLast((number, index) => number !== null && index <= last);
  return typeof value === 'number' ? formatCount(value) : '–';
}

/** Draws one numeric column, over time if the rows have times that advance, and otherwise in their order. */
export function Chart({ columns, rows, times = [] }: Table & { times?: readonly number[] }) {
  const [chosenValue, setValue] = useState('');
  const [chosenGroup, setGroup] = useState<string>();
  const [pointed, setPointed] = useState<number>();
  const names = columns.map(({ name }) => name);
  const numeric = columns.filter(({ type }) => isNumeric(type)).map(({ name }) => name);
  const others = names.filter((name) => !numeric.includes(name));
  const value = numeric.includes(chosenValue) ? chosenValue : numeric.at(-1);
  if (value === undefined) {
    return (
      <Empty icon={ChartLine} title="Nothing to draw">
        A chart needs a field that is a number.
      </Empty>
    );
  }

  const sizeOf = (name: string) => new Set(rows.map((row) => row[names.indexOf(name)])).size;
  const group = chosenGroup ?? others.find((name) => sizeOf(name) <= Math.min(MOST_LINES, rows.length / 2)) ?? '';
  const valueAt = names.indexOf(value);
  const all = others.includes(group)
    ? linesByGroup(rows, valueAt, names.indexOf(group))
    : [{ name: value, values: rows.map((row) => numberOf(row[valueAt])) }];
  const lines = all.slice(0, MOST_LINES);
  const isTime = new Set(times).size > 1 && times.every((time, index) => time >= (times[index - 1] ?? time));

  return (
    <div className="pane">
      <div className="row chart-controls">
        <Select inline label="Value" options={numeric} value={value} onChange={setValue} />
        <Select
          inline
          label="Split by"
          options={[{ value: '', label: 'None' }, ...others]}
          value={group}
          onChange={setGroup}
        />
        <ul className="row push legend" aria-label="Latest values">
          {lines.map(({ name, values }) => (
            <li key={name} className="row">
              <span className="clip muted">{name}</span>
              <strong>{valueUpTo(values, pointed)}</strong>
            </li>
          ))}
        </ul>
        {all.length > lines.length && <span className="muted small">and {all.length - lines.length} more</span>}
      </div>
      <Plot
        label={`Chart of ${value}, ${rows.length} points`}
        positions={isTime ? times : rows.map((_, index) => index + 1)}
        {...{ isTime, lines }}
        onPoint={setPointed}
      />
    </div>
  );
}
