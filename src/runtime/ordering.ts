import type { Selection } from '../plan/query.js';
import { compareValues } from '../sdk/index.js';
import type { OutputRow } from './event.js';

/** Applies `order by`, `offset` and `limit` to the rows of one chunk. */
export function arranger({ orderBy, offset, limit }: Selection): (rows: OutputRow[]) => OutputRow[] {
  const compare = (a: OutputRow, b: OutputRow): number => {
    for (let index = 0; index < orderBy.length; index++) {
      const left = a.sortKeys?.[index];
      const right = b.sortKeys?.[index];
      const order = compareValues(left, right);
      // Null stays last in both directions.
      if (order !== 0) return orderBy[index]?.descending && left !== null && right !== null ? -order : order;
    }
    return 0;
  };
  return (rows) => {
    const sorted = orderBy.length > 0 ? runsOfOneKind(rows).flatMap((run) => run.sort(compare)) : rows;
    return sorted.slice(offset, limit === undefined ? undefined : offset + limit);
  };
}

function runsOfOneKind(rows: readonly OutputRow[]): OutputRow[][] {
  const runs: OutputRow[][] = [];
  for (const row of rows) {
    const run = runs.at(-1);
    if (run && run[0]?.expired === row.expired) run.push(row);
    else runs.push([row]);
  }
  return runs;
}
