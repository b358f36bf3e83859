import { compileEvaluators } from '../../codegen/batch/evaluators.js';
import type { QueryContext } from '../../codegen/batch/unit.js';
import { columnsRead, isVolatile, MIRRORED } from '../../plan/expression.js';
import type { Relation, RelationOf } from '../../plan/relational/relation.js';
import type { Batch, Bound, ScanRequest, Split } from '../../plan/relational/table-source.js';
import { conjunctsOf } from '../../plan/search.js';
import { once } from '../../runtime/once.js';
import type { Execution } from './execution.js';

/** `reader` is the node above the scan. If it is a filter, the table is told what it will drop. */
export async function* scan(
  node: RelationOf<'scan'>,
  reader: Relation | undefined,
  execution: Execution,
): AsyncGenerator<Batch> {
  for (const split of await splitsOf(node, reader, execution)) yield* split.read();
}

export async function splitsOf(
  node: RelationOf<'scan'>,
  reader: Relation | undefined,
  execution: Execution,
): Promise<readonly Split[]> {
  const known = execution.splits.get(node);
  if (known) return known;
  const splits = await node.source.splits(requestFor(node, reader, execution.query));
  execution.splits.set(node, splits);
  return splits;
}

export function requestFor(
  { columns, picks = [] }: RelationOf<'scan'>,
  reader: Relation | undefined,
  query: QueryContext,
): ScanRequest {
  const conditions = reader?.kind === 'filter' && !isVolatile(reader.condition) ? conjunctsOf(reader.condition) : [];
  const fieldOf = (id: number): number => picks[columns.findIndex((column) => column.id === id)] as number;
  const tests = once(() => compileEvaluators(conditions, query));
  const bounds = conditions.flatMap((condition): Bound[] => {
    if (condition.kind !== 'compare' || condition.ifNull === true) return [];
    const { left, right, operator } = condition;
    const [column, constant] = left.kind === 'column' ? [left, right] : [right, left];
    if (column.kind !== 'column' || constant.kind !== 'literal' || constant.value === null) return [];
    return [
      {
        column: fieldOf(column.index),
        operator: column === left ? operator : MIRRORED[operator],
        value: constant.value,
      },
    ];
  });
  return {
    columns: picks,
    bounds,
    mayMatch: (known) =>
      conditions.every((condition, at) => {
        if ([...columnsRead([condition])].some((id) => !known.has(fieldOf(id)))) return true;
        try {
          return tests()[at]?.((id) => known.get(fieldOf(id))) === true;
        } catch {
          // It is for a row to fail, if there is one that gets this far.
          return true;
        }
      }),
  };
}
