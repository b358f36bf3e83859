import { type Box, leafOf, overlap, someEdge } from './edge-tree.js';
import { along, type Edge, meetings, nearestOn } from './edges.js';
import { type Circle, type Place, Shape } from './shape.js';
import { distance, type Position, towards } from './sphere.js';
import { gapOf, Target } from './target.js';

/** In metres. It absorbs rounding, so that what touches does meet. */
const SLACK = 1e-6;

/** Whether the gap between two places is at most `metres`. With 0, whether they intersect. */
export function isNear(a: Place, b: Place, metres: number): boolean {
  if (a instanceof Shape) return b instanceof Shape ? areShapesNear(a, b, metres) : isNear(b, a, metres);
  const limit = metres + (a.radius ?? 0);
  if (!(b instanceof Shape)) return distance(a, b) <= limit + (b.radius ?? 0) + SLACK;
  return b.covers(a) || (limit > 0 && hasEdgeNear(b, a, limit));
}

/** Whether no part of a place lies outside the fence. */
export function isWithin(place: Place, fence: Place): boolean {
  if (place instanceof Shape) {
    if (fence instanceof Shape) return isShapeWithin(place, fence);
    return place.edges.every(({ from, to }) => isWithin(from, fence) && isWithin(to, fence));
  }
  const radius = place.radius ?? 0;
  if (!(fence instanceof Shape)) return distance(place, fence) + radius <= (fence.radius ?? 0) + SLACK;
  return (
    fence.covers(place) && (radius === 0 || new Target(place).nearestIn(fence.border.tree).metres + SLACK >= radius)
  );
}

/** The position in a fence that is nearest to this one, which inside the fence is itself. */
export function closestIn(fence: Place, position: Position): Position {
  if (isWithin(position, fence)) return position;
  return fence instanceof Shape
    ? new Target(position).nearestIn(fence.tree).position
    : closestInCircle(fence, position);
}

function closestInCircle(circle: Circle, position: Position): Position {
  return circle.radius ? towards(circle, position, circle.radius) : circle;
}

function isEdgeNear(edge: Edge, position: Position, metres: number): boolean {
  return distance(nearestOn(edge, position), position) <= metres + SLACK;
}

function boxesNear(position: Position, metres: number): (box: Box) => boolean {
  const target = new Target(position);
  const limit = gapOf(metres + SLACK);
  return (box) => target.gapTo(box) <= limit;
}

function hasEdgeNear({ tree }: Shape, position: Position, metres: number): boolean {
  return someEdge(tree, boxesNear(position, metres), (edge) => isEdgeNear(edge, position, metres));
}

/** Walks the smaller shape and searches the larger. */
function areShapesNear(a: Shape, b: Shape, metres: number): boolean {
  if (a.edges.length > b.edges.length) return areShapesNear(b, a, metres);
  if (a.edges.some((edge) => b.covers(edge.from) || b.covers(edge.to) || cutsOf(edge, b).length > 0)) return true;
  if (b.parts.some(({ edges: [edge] }) => edge && a.covers(edge.from))) return true;
  if (metres === 0) return false;
  // Short edges that do not meet are nearest at an end of one of them.
  const hasEndNear = (edge: Edge, other: Shape): boolean =>
    hasEdgeNear(other, edge.from, metres) || hasEdgeNear(other, edge.to, metres);
  const { circle } = a;
  return (
    a.edges.some((edge) => hasEndNear(edge, b)) ||
    someEdge(b.tree, boxesNear(circle, circle.radius + metres), (edge) => hasEndNear(edge, a))
  );
}

/** The shares of an edge at which it meets those of a shape. */
function cutsOf(edge: Edge, { tree }: Shape): number[] {
  const cuts: number[] = [];
  const own = leafOf(edge);
  const gather = (other: Edge): boolean => {
    cuts.push(...meetings(edge, other));
    return false;
  };
  someEdge(tree, (box) => overlap(box, own), gather);
  return cuts;
}

function isShapeWithin(shape: Shape, fence: Shape): boolean {
  // Between two cuts, an edge is wholly inside or wholly outside.
  const staysInside = (edge: Edge): boolean =>
    [...cutsOf(edge, fence), 1]
      .sort((a, b) => a - b)
      .every((cut, index, cuts) => fence.covers(along(edge, ((cuts[index - 1] ?? 0) + cut) / 2)));
  // With all its edges inside, a polygon may still lie over a hole.
  return shape.edges.every(staysInside) && !fence.border.beyond.some((position) => shape.covers(position));
}
