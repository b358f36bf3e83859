import type { FromOf, Query, TableName } from './tree.js';
import { kindOf, walk } from './walk.js';

/** The tables that a query reads, as written and in order, with repeats. Names that WITH defines are left out. */
export function tablesIn(query: Query): TableName[] {
  return tablesUnder(query, []);
}

function tablesUnder(query: Query, outer: readonly string[]): TableName[] {
  const defined = [...outer];
  const found = query.with.map(({ name, query, recursive }) => {
    const visible = recursive ? [...defined, name.text.toLowerCase()] : [...defined];
    defined.push(name.text.toLowerCase());
    return tablesUnder(query, visible);
  });
  walk({ ...query, kind: undefined, with: undefined }, (node) => {
    if (kindOf(node) === 'query') found.push(tablesUnder(node as Query, defined));
    const name = kindOf(node) === 'table' ? (node as FromOf<'table'>).name : undefined;
    if (name && (name.isPath || !defined.includes(name.text.toLowerCase()))) found.push([name]);
    return kindOf(node) !== 'query';
  });
  return found.flat();
}
