import { refuse } from '../../../plan/problems.js';
import type { Frame, FrameEdge, Ordering } from '../../../plan/relational/relation.js';
import { isNumeric, isTemporal, type Type } from '../../../sdk/index.js';
import { bindExpression } from '../expressions/bind.js';
import { cast, commonType } from '../expressions/conversions.js';
import type { Scope, Typed } from '../expressions/scope.js';
import type { Expression, FrameBound, Frame as FrameSyntax, OrderItem, WindowSpec } from '../syntax/tree.js';
import { bindOrdering } from './grouping.js';
import { wholeConstant } from './queries.js';

const SIDES = ['preceding', 'current', 'following'];

/** A window's order and frame. A RANGE whose ends have a wider type than its key widens the key. */
export function bindFrame(scope: Scope, { orderBy: items, frame }: WindowSpec): { orderBy: Ordering[]; frame: Frame } {
  const orderBy = bindOrdering(scope, items);
  if (!frame) {
    const end = { kind: items.length > 0 ? 'current' : 'unbounded' } as const;
    return { orderBy, frame: { unit: 'range', start: { kind: 'unbounded' }, end } };
  }
  requireForward(frame);
  const { unit, start, end } = frame;
  if (unit !== 'range' || (!start.offset && !end.offset)) {
    return { orderBy, frame: { unit, start: countedEdge(scope, start), end: countedEdge(scope, end) } };
  }
  const [item, second] = items;
  const [key] = orderBy;
  if (!item || !key || second || !(isNumeric(key.value.type) || isTemporal(key.value.type))) {
    refuse('invalid-frame', 'A RANGE with a distance needs one ORDER BY key, which is a number or a time', frame.span);
  }
  const [from, to] = [start, end].map((bound) => bound.offset && reach(scope, item, bound, bound.offset));
  const own: Typed = { value: key.value, span: item.value.span };
  const type = commonType([own, from ?? own, to ?? own], 'A RANGE');
  const edge = (bound: FrameBound, value: Typed | undefined, as: Type): FrameEdge =>
    value ? { kind: 'value', value: cast(value, { type: as }).value } : countedEdge(scope, bound);
  return {
    orderBy: [{ ...key, value: cast(own, { type }).value }],
    frame: { unit, start: edge(start, from, type), end: edge(end, to, type) },
  };
}

function requireForward({ start, end, span }: FrameSyntax): void {
  const isEndless = (bound: FrameBound, side: string) => bound.side === side && !bound.offset;
  if (
    SIDES.indexOf(start.side) > SIDES.indexOf(end.side) ||
    isEndless(start, 'following') ||
    isEndless(end, 'preceding')
  ) {
    refuse('invalid-frame', 'This frame would start after its end', span);
  }
}

function countedEdge(scope: Scope, { side, offset }: FrameBound): FrameEdge {
  if (!offset) return { kind: side === 'current' ? 'current' : 'unbounded' };
  const count = wholeConstant({ ...scope, place: 'A frame' }, offset);
  return { kind: 'offset', offset: side === 'preceding' ? 0 - count : count };
}

/** The value of the key at one end of a RANGE. */
function reach(scope: Scope, { value, descending }: OrderItem, { side }: FrameBound, offset: Expression): Typed {
  const distance = bindExpression(scope, offset.kind === 'interval' ? offset.amount : offset).value;
  if (distance.kind !== 'literal' || distance.value === null || !(Number(distance.value) >= 0)) {
    refuse('constant-argument', 'The distance of a RANGE must be a constant, 0 or more', offset.span);
  }
  // As a long, so that the end of a frame around the greatest int does not overflow.
  const right: Expression =
    distance.type === 'int' && offset.kind !== 'interval'
      ? { kind: 'literal', type: 'long', value: distance.value, span: offset.span }
      : offset;
  const operator = (side === 'preceding') === descending ? '+' : '-';
  return bindExpression(scope, { kind: 'arithmetic', operator, left: value, right, span: offset.span });
}
