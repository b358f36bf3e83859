import type { Expr } from '../expression.js';
import { spell, spellCall } from '../spell.js';
import { joinCondition } from './conditions.js';
import { optimise } from './optimise.js';
import { type Column, type Computed, columnsOf, type Ordering, type Relation } from './relation.js';
import { inputsOf, relationsIn } from './traverse.js';

/** How a query will run, one operator to a line, with its inputs indented below. A join hashes its second input. */
export function explainRelation(relation: Relation): string {
  const root = optimise(relation);
  const columns = namesIn(root);
  const shown = new Set<Relation>();
  const linesOf = (node: Relation): string[] => {
    if (onlyHandsOn(node)) return inputsOf(node).flatMap(linesOf);
    const inputs = inputsOf(node).filter((input) => !shown.has(input));
    if (node.kind === 'shared') shown.add(node.definition);
    return [describe(node, columns), ...inputs.flatMap(linesOf).map((line) => `  ${line}`)];
  };
  return linesOf(root).join('\n');
}

/** The names of all columns, by their ids. */
export function namesIn(root: Relation): string[] {
  const columns: string[] = [];
  for (const { id, name } of relationsIn(root).flatMap(columnsOf)) columns[id] = name;
  return columns;
}

export function onlyHandsOn(node: Relation): boolean {
  return (
    node.kind === 'project' &&
    node.outputs.every(({ column, value }) => value.kind === 'column' && value.index === column.id)
  );
}

export function describe(node: Relation, columns: readonly string[]): string {
  const names = { columns };
  const text = (expr: Expr): string => spell(expr, names);
  const list = (label: string, items: readonly string[], separator = ', '): string =>
    items.length > 0 ? ` ${label}${items.join(separator)}` : '';
  const as = (value: string, { name }: Column): string => (value === name ? name : `${value} as ${name}`);
  const computed = ({ column, value }: Computed): string => as(text(value), column);
  const ordering = ({ value, descending }: Ordering): string => `${text(value)}${descending ? ' desc' : ''}`;
  switch (node.kind) {
    case 'scan':
      return `scan ${node.source.name} (${node.columns.map(({ name }) => name).join(', ')})`;
    case 'values':
      return `values: ${node.rows.length} ${node.rows.length === 1 ? 'row' : 'rows'}`;
    case 'filter':
      return `filter ${text(node.condition)}`;
    case 'project':
      return `select${list('', node.outputs.map(computed))}`;
    case 'join': {
      const { keys, guards, rest } = joinCondition(node);
      const equalities = keys.map(({ left, right }) => `${text(left)} == ${text(right)}`);
      return `${keys.length > 0 ? 'hash' : 'loop'} join (${node.type})${list('on ', equalities, ' and ')}${list('where ', [...guards, ...rest].map(text), ' and ')}`;
    }
    case 'aggregate': {
      const measures = node.measures.map(({ call, column }) => as(spellCall(call, names), column));
      return `aggregate${list('', measures)}${list('by ', node.keys.map(computed))}`;
    }
    case 'window': {
      const functions = node.functions.map((each) => ('call' in each ? spellCall(each.call, names) : each.kind));
      return `window${list('', functions)}${list('partition by ', node.partitionBy.map(text))}${list('order by ', node.orderBy.map(ordering))}`;
    }
    case 'sort':
      return `sort${list('by ', node.keys.map(ordering))}`;
    case 'limit':
      return `limit ${node.count ?? 'all'}${node.offset > 0 ? ` offset ${node.offset}` : ''}`;
    case 'set':
      return 'union all';
    case 'expand':
      return `expand${node.outer ? ' outer' : ''} ${spellCall(node.call, names)}`;
    case 'shared':
      return `keep ${node.name}`;
    case 'previous':
      return 'previous round';
    default:
      return node.kind;
  }
}
