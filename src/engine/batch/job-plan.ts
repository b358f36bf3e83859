import type { Entry } from '../../catalog/catalog.js';
import { computeFor, impliedCall } from '../../plan/call.js';
import { type Call, type Expr, literal } from '../../plan/expression.js';
import { columnMaker, selected } from '../../plan/relational/compose.js';
import { type Column, columnsOf, type Relation, read } from '../../plan/relational/relation.js';
import type { FunctionDefinition, JobParameters, MapReduce, TableFunction } from '../../sdk/index.js';
import { stagesOf } from './job-stages.js';

/** A job has no text for a span to point into. */
const NOWHERE = { start: 0, end: 0 };

/** A job as a query: expand, group, sort and expand. The columns of `input` pair off with the job's, and have their types. */
export function planJob(entry: Entry<MapReduce>, input: Relation, parameters: JobParameters = {}): Relation {
  const job = entry.definition;
  const { mapper, combiner, reducer } = stagesOf(entry);
  const newColumn = columnMaker(input);

  const callOf = <D extends FunctionDefinition>(stage: Entry<D>, args: readonly Expr[]): Call<D> => {
    const call = impliedCall([stage], args, NOWHERE);
    return { ...call, site: { ...call.site, name: `${entry.name}'s ${stage.definition.description}` } };
  };
  const expand = (rows: Relation, stage: Entry<TableFunction>, groupKeys = 0): Relation => {
    const call = callOf(stage, [literal({ ...parameters }, 'object'), ...columnsOf(rows).map(read)]);
    const columns = computeFor(call, stage.definition.columns).map(newColumn);
    return selected({ kind: 'expand', input: rows, call, outer: false, columns, groupKeys }, columns);
  };

  let pairs = expand(input, mapper);
  if (!reducer) return pairs;
  const names = Object.keys(job.key);
  if (combiner) {
    const columns = columnsOf(pairs);
    const call = { ...callOf(combiner, columns.map(read)), type: 'object' as const };
    const measure = {
      column: newColumn({ name: 'value', type: 'object' }),
      call,
      distinct: false,
      filter: undefined,
      orderBy: [],
    };
    const keys = columns.slice(0, names.length).map((column) => ({ column: newColumn(column), value: read(column) }));
    pairs = { kind: 'aggregate', input: pairs, keys, measures: [measure] };
  }
  const order = [...job.partitionBy.map((name) => ({ name, descending: false })), ...job.sortBy];
  const keys = order.map(({ name, descending }) => ({
    value: read(columnsOf(pairs)[names.indexOf(name)] as Column),
    descending,
    nullsFirst: !descending,
  }));
  const firstOther = order.findIndex(({ name }) => !job.partitionBy.includes(name) && !job.groupBy.includes(name));
  const groupKeys = firstOther < 0 ? order.length : firstOther;
  return expand({ kind: 'sort', input: pairs, keys }, reducer, typeof job.reducer === 'function' ? groupKeys : 0);
}
