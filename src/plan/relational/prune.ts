import { columnsRead, isVolatile } from '../expression.js';
import { selected } from './compose.js';
import { isTrivial, substitute } from './conditions.js';
import { type Column, columnsOf, type Relation, type RelationOf } from './relation.js';
import { exprsOf, mapInputs, noticesRows } from './traverse.js';

type Ids = ReadonlySet<number>;

/** Drops the columns that nothing reads, down to the tables. A non-deterministic call stays, read or not. */
export function pruneColumns(root: Relation): Relation {
  /** For each CTE, the positions that any of its uses reads. */
  const wanted = new Map<Relation, Set<number>>();
  let definitions = new Map<Relation, Relation>();
  let settled = false;

  function prune(relation: Relation, needed: Ids): Relation {
    const isNeeded = ({ id }: Column): boolean => needed.has(id);
    const positions = (columns: readonly Column[]): number[] =>
      columns.flatMap((column, at) => (isNeeded(column) ? [at] : []));
    switch (relation.kind) {
      case 'scan':
        return { ...relation, columns: relation.columns.filter(isNeeded), picks: positions(relation.columns) };
      case 'project': {
        const outputs = relation.outputs.filter(({ column, value }) => isNeeded(column) || isVolatile(value));
        const input = prune(relation.input, columnsRead(outputs.map(({ value }) => value)));
        return collapsed({ ...relation, outputs, input });
      }
      case 'aggregate': {
        const measures = relation.measures.filter(({ column }) => isNeeded(column) || noticesRows(relation));
        return withInputs({ ...relation, measures }, new Set());
      }
      case 'window': {
        const functions = relation.functions.filter(({ column }) => isNeeded(column));
        return functions.length > 0 ? withInputs({ ...relation, functions }, needed) : prune(relation.input, needed);
      }
      case 'set': {
        const kept = positions(relation.columns);
        return mapInputs({ ...relation, columns: pick(relation.columns, kept) }, (side) =>
          exactly(side, pick(columnsOf(side), kept)),
        );
      }
      case 'shared':
        return pruneShared(relation, positions(relation.columns));
      case 'recursive':
        return mapInputs(relation, (side) => exactly(side, columnsOf(side)));
      default:
        return withInputs(relation, needed);
    }
  }

  function withInputs(relation: Relation, needed: Ids): Relation {
    const read = new Set([...needed, ...columnsRead(exprsOf(relation))]);
    // Operators that hold rows get no column that they would only have to carry.
    const holdsRows = relation.kind !== 'filter';
    return mapInputs(relation, (input) =>
      holdsRows
        ? exactly(
            input,
            [...new Map(columnsOf(input).map((each) => [each.id, each])).values()].filter(({ id }) => read.has(id)),
          )
        : prune(input, read),
    );
  }

  function exactly(relation: Relation, columns: readonly Column[]): Relation {
    const pruned = prune(relation, new Set(columns.map(({ id }) => id)));
    const own = columnsOf(pruned);
    const fits = own.length === columns.length && own.every(({ id }, at) => id === columns[at]?.id);
    return fits ? pruned : collapsed(selected(pruned, columns) as RelationOf<'project'>);
  }

  function pruneShared(use: RelationOf<'shared'>, read: readonly number[]): Relation {
    const all = wanted.get(use.definition) ?? new Set();
    wanted.set(use.definition, all);
    if (read.some((at) => !all.has(at))) settled = false;
    for (const at of read) all.add(at);
    const kept = [...all].sort((a, b) => a - b);
    const definition =
      definitions.get(use.definition) ?? exactly(use.definition, pick(columnsOf(use.definition), kept));
    definitions.set(use.definition, definition);
    return { ...use, definition, columns: pick(use.columns, kept) };
  }

  let result = root;
  while (!settled) {
    settled = true;
    definitions = new Map();
    result = exactly(root, columnsOf(root));
  }
  return result;
}

function pick(columns: readonly Column[], positions: readonly number[]): Column[] {
  return positions.map((at) => columns[at] as Column);
}

/** One projection in place of two, where that makes no more work. */
function collapsed(project: RelationOf<'project'>): Relation {
  const { input, outputs } = project;
  if (input.kind !== 'project') return project;
  const read = outputs.flatMap(({ value }) => (value.kind === 'column' ? [value.index] : []));
  const onlyPicks = read.length === outputs.length && new Set(read).size === read.length && !noticesRows(input);
  if (!onlyPicks && !input.outputs.every(({ value }) => isTrivial(value))) return project;
  const values = new Map(input.outputs.map(({ column, value }) => [column.id, value]));
  return { ...input, outputs: outputs.map(({ column, value }) => ({ column, value: substitute(value, values) })) };
}
