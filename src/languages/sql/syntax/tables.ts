import type { FromOf, Query, TableName } from './tree.js';

/** The tables that a query reads, as written and in order, with repeats. Names that WITH defines are left out. */
export function tablesIn(query: Query): TableName[] {
  const found: TableName[] = [];
  // A long chain of operators makes a tree too deep to walk by recursion.
  const pending: [node: unknown, defined: readonly string[]][] = [[query, []]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    let [node, defined] = next;
    if (typeof node !== 'object' || node === null) continue;
    const kind = 'kind' in node ? node.kind : undefined;
    if (kind === 'table') {
      const { name } = node as FromOf<'table'>;
      if (name.isPath || !defined.includes(name.text.toLowerCase())) found.push(name);
    } else if (kind === 'query') {
      for (const table of (node as Query).with) {
        const withIt = [...defined, table.name.text.toLowerCase()];
        pending.push([table.query, table.recursive ? withIt : defined]);
        defined = withIt;
      }
      node = { ...node, with: undefined };
    }
    for (const child of Object.values(node as object)) pending.push([child, defined]);
  }
  return found.sort((a, b) => a.span.start - b.span.start);
}
