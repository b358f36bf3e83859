import type { Filter } from '../../sdk/index.js';
import { type Column, codecFor, isStorable } from './columns.js';
import type { Parameter } from './worker.js';

/** The values of a statement. They reach the server apart from its text, so none can become SQL. */
export class Parameters {
  readonly values: Parameter[] = [];

  add(value: Parameter, type: string): string {
    return `$${this.values.push(value)}::${type}`;
  }
}

/** From here on, the order of UTF-16, which is the engine's, is not that of UTF-8. */
const HIGH_CHARACTER = /[\ud800-\uffff]/;
/** PostgreSQL's times start in 4713 BC, long after JavaScript's. */
const FIRST_TIME = Date.UTC(-4700, 0);

/** The conditions of a WHERE clause for a filter. It is `exact` unless a part had to be left out. */
export function where(
  filter: Filter,
  columns: readonly Column[],
  parameters: Parameters,
): { sql: string; exact: boolean } {
  const wanted = filter.kind === 'and' ? filter.operands : [filter];
  const operands = wanted.filter(isExpressible);
  return { sql: condition({ kind: 'and', operands }, columns, parameters), exact: operands.length === wanted.length };
}

function isExpressible(filter: Filter): boolean {
  switch (filter.kind) {
    case 'and':
    case 'or':
      return filter.operands.every(isExpressible);
    case 'not':
      return isExpressible(filter.operand);
    case 'isNull':
      return true;
    case 'compare': {
      const { value, operator } = filter;
      if (typeof value === 'string') return operator === '==' || (isStorable(value) && !HIGH_CHARACTER.test(value));
      return !(value instanceof Date) || (value.getTime() >= FIRST_TIME && value.getUTCFullYear() < 275_760);
    }
  }
}

/** SQL's unknown stands for false here, which only `not` has to take care of. */
function condition(filter: Filter, columns: readonly Column[], parameters: Parameters): string {
  switch (filter.kind) {
    case 'and':
    case 'or': {
      const operands = filter.operands.map((each) => `(${condition(each, columns, parameters)})`);
      return operands.join(` ${filter.kind} `) || String(filter.kind === 'and');
    }
    case 'not':
      return `(${condition(filter.operand, columns, parameters)}) IS NOT TRUE`;
    case 'isNull':
      return `${columns[filter.column]?.value} IS NULL`;
    case 'compare':
      return comparison(filter, columns[filter.column] as Column, parameters);
  }
}

function comparison(
  { operator, type, value }: Filter & { kind: 'compare' },
  column: Column,
  parameters: Parameters,
): string {
  const { sql, spell } = codecFor(type);
  const sign = operator === '==' ? '=' : operator;
  const given = (each: unknown): string => parameters.add(spell(each as never), sql);
  if (typeof value === 'string') {
    if (!isStorable(value)) return 'false';
    return `${column.value}${sign === '=' ? '' : ' COLLATE "C"'} ${sign} ${given(value)}`;
  }
  if (value instanceof Date) {
    // The engine sees whole milliseconds, and other clients may write microseconds.
    const next = new Date(value.getTime() + 1);
    if (sign === '=') return `${column.value} >= ${given(value)} and ${column.value} < ${given(next)}`;
    return `${column.value} ${sign.startsWith('<') ? '<' : '>='} ${given(sign === '<=' || sign === '>' ? next : value)}`;
  }
  if (type !== 'float' && type !== 'double') return `${column.value} ${sign} ${given(value)}`;
  // To PostgreSQL, NaN is the greatest number.
  const widened = `${column.value}::${sql}`;
  return `${widened} ${sign} ${given(value)}${sign.startsWith('>') ? ` and ${widened} <> 'NaN'` : ''}`;
}
