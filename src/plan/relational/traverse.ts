import type { TableFunction } from '../../sdk/index.js';
import { type Call, columnsRead, type Expr, isVolatile, mapArguments, mapOperands } from '../expression.js';
import { columnsOf, type Frame, type FrameEdge, type Relation, type WindowFunction } from './relation.js';

type Change<T> = (value: T) => T;

/** A copy of the node with each of its direct inputs replaced. */
export function mapInputs(relation: Relation, change: Change<Relation>): Relation {
  switch (relation.kind) {
    case 'scan':
    case 'values':
    case 'previous':
      return relation;
    case 'join':
    case 'set':
      return { ...relation, left: change(relation.left), right: change(relation.right) };
    case 'subquery':
      return { ...relation, input: change(relation.input), subquery: change(relation.subquery) };
    case 'shared':
      return { ...relation, definition: change(relation.definition) };
    case 'recursive':
      return { ...relation, anchor: change(relation.anchor), step: change(relation.step) };
    default:
      return { ...relation, input: change(relation.input) };
  }
}

/** A copy of the node with each of its own expressions replaced. */
export function mapExprs(relation: Relation, change: Change<Expr>): Relation {
  const inValue = <T extends { readonly value: Expr }>(each: T): T => ({ ...each, value: change(each.value) });
  switch (relation.kind) {
    case 'values':
      return { ...relation, rows: relation.rows.map((row) => row.map((value) => change(value))) };
    case 'filter':
      return { ...relation, condition: change(relation.condition) };
    case 'project':
      return { ...relation, outputs: relation.outputs.map(inValue) };
    case 'join':
      return { ...relation, on: relation.on && change(relation.on) };
    case 'subquery': {
      const { test } = relation;
      return test.kind === 'any'
        ? { ...relation, test: { ...test, left: test.left.map((each) => change(each)) } }
        : relation;
    }
    case 'aggregate': {
      const keys = relation.keys.map(inValue);
      const measures = relation.measures.map((each) => ({
        ...each,
        filter: each.filter && change(each.filter),
        call: mapArguments(each.call, change),
        orderBy: each.orderBy.map(inValue),
      }));
      return { ...relation, keys, measures };
    }
    case 'window':
      return {
        ...relation,
        partitionBy: relation.partitionBy.map((each) => change(each)),
        orderBy: relation.orderBy.map(inValue),
        functions: relation.functions.map((each) => mapWindowFunction(each, change)),
      };
    case 'sort':
      return { ...relation, keys: relation.keys.map(inValue) };
    case 'expand':
      return { ...relation, call: mapArguments(relation.call, change) };
    default:
      return relation;
  }
}

function mapWindowFunction(fn: WindowFunction, change: Change<Expr>): WindowFunction {
  const inEdge = (edge: FrameEdge): FrameEdge =>
    edge.kind === 'value' ? { ...edge, value: change(edge.value) } : edge;
  const inFrame = ({ unit, start, end }: Frame): Frame => ({ unit, start: inEdge(start), end: inEdge(end) });
  switch (fn.kind) {
    case 'ntile':
      return { ...fn, buckets: change(fn.buckets) };
    case 'lag':
    case 'lead':
      return { ...fn, value: change(fn.value), offset: change(fn.offset), fallback: change(fn.fallback) };
    case 'nth':
      return { ...fn, value: change(fn.value), position: change(fn.position), frame: inFrame(fn.frame) };
    case 'aggregate':
      return {
        ...fn,
        filter: fn.filter && change(fn.filter),
        call: mapArguments(fn.call, change),
        frame: inFrame(fn.frame),
      };
    default:
      return fn;
  }
}

/** A copy of the node with each of its own calls replaced, of whatever kind and however deep in an expression. */
export function mapCalls(relation: Relation, change: <C extends Call>(call: C) => C): Relation {
  const inExpr = (expr: Expr): Expr => {
    const node = mapOperands(expr, inExpr);
    return node.kind === 'call' ? { ...node, call: change(node.call) } : node;
  };
  const node = mapExprs(relation, inExpr);
  if (node.kind === 'expand') return { ...node, call: change(node.call) };
  if (node.kind === 'aggregate')
    return { ...node, measures: node.measures.map((each) => ({ ...each, call: change(each.call) })) };
  if (node.kind !== 'window') return node;
  const functions = node.functions.map((each) => ('call' in each ? { ...each, call: change(each.call) } : each));
  return { ...node, functions };
}

function gather<T>(map: (note: <U extends T>(value: U) => U) => unknown): T[] {
  const found: T[] = [];
  map((value) => {
    found.push(value);
    return value;
  });
  return found;
}

export const inputsOf = (relation: Relation): Relation[] => gather<Relation>((note) => mapInputs(relation, note));
export const exprsOf = (relation: Relation): Expr[] => gather<Expr>((note) => mapExprs(relation, note));
export const callsOf = (relation: Relation): Call[] => gather<Call>((note) => mapCalls(relation, note));

/** Runs `work` once for each node. So a rewrite made with it leaves the uses of a CTE sharing one definition. */
export function memoised<T, Node extends Relation = Relation>(
  work: (relation: Node, again: (relation: Node) => T) => T,
): (relation: Node) => T {
  const known = new WeakMap<Node, T>();
  return function again(relation) {
    if (!known.has(relation)) known.set(relation, work(relation, again));
    return known.get(relation) as T;
  };
}

/** Rewrites each node after its inputs. */
export function rewrite(relation: Relation, change: Change<Relation>): Relation {
  return memoised<Relation>((node, again) => change(mapInputs(node, again)))(relation);
}

/** Each node once, outermost first. */
export function relationsIn(relation: Relation): Relation[] {
  const nodes = new Set([relation]);
  for (const node of nodes) for (const input of inputsOf(node)) nodes.add(input);
  return [...nodes];
}

export function idsOf(relation: Relation): Set<number> {
  return new Set(columnsOf(relation).map(({ id }) => id));
}

/** Stands among `freeColumns` for the previous round of a recursive CTE. */
export const roundOf = (id: number): number => -1 - id;

/** The columns that a relation reads from the queries around it. */
export const freeColumns: (relation: Relation) => ReadonlySet<number> = memoised((relation, again) => {
  if (relation.kind === 'previous') return new Set([roundOf(relation.id)]);
  const inputs = inputsOf(relation);
  const free = new Set([...columnsRead(exprsOf(relation)), ...inputs.flatMap((input) => [...again(input)])]);
  for (const { id } of inputs.flatMap(columnsOf)) free.delete(id);
  if (relation.kind === 'recursive') free.delete(roundOf(relation.id));
  return free;
});

export function dependsOn(relation: Relation, ids: ReadonlySet<number>): boolean {
  return [...freeColumns(relation)].some((id) => ids.has(id));
}

/** Whether it would show if this node alone saw other rows than it does, or saw them on several threads. */
export function noticesRows(relation: Relation): boolean {
  return exprsOf(relation).some(isVolatile) || (relation.kind === 'expand' && isStateful(relation.call));
}

export function isStateful({ entry: { definition, origin } }: Call<TableFunction>): boolean {
  const { init, close } = definition.callbacks;
  return Boolean(init ?? close ?? (origin.kind !== 'built-in' && definition.setup));
}

export function hasEffects(relation: Relation): boolean {
  return relationsIn(relation).some(noticesRows);
}
