import { type Edge, TOLERANCE, touches } from './edges.js';

export interface Box {
  readonly west: number;
  readonly east: number;
  readonly south: number;
  readonly north: number;
  /** Filled in when a distance is first measured. */
  sides: readonly [west: Angle, east: Angle, south: Angle, north: Angle] | undefined;
}

export interface Angle {
  readonly sin: number;
  readonly cos: number;
}

/** Edges in nested boxes, so that a question about a large shape reads few of them. A leaf has one edge. */
export interface EdgeTree extends Box {
  readonly edge: Edge | undefined;
  readonly left: EdgeTree | undefined;
  readonly right: EdgeTree | undefined;
}

export function leafOf(edge: Edge): EdgeTree {
  const { from, to } = edge;
  return {
    west: Math.min(from.lon, to.lon),
    east: Math.max(from.lon, to.lon),
    south: Math.min(from.lat, to.lat),
    north: Math.max(from.lat, to.lat),
    sides: undefined,
    edge,
    left: undefined,
    right: undefined,
  };
}

/** Edges that follow each other lie near each other, so halving the list makes tight boxes. */
export function treeOf(edges: readonly Edge[], start = 0, end = edges.length): EdgeTree | undefined {
  if (end - start <= 1) return edges[start] && leafOf(edges[start]);
  const middle = (start + end) >> 1;
  const left = treeOf(edges, start, middle);
  const right = treeOf(edges, middle, end);
  if (!left || !right) return undefined;
  return {
    west: Math.min(left.west, right.west),
    east: Math.max(left.east, right.east),
    south: Math.min(left.south, right.south),
    north: Math.max(left.north, right.north),
    sides: undefined,
    edge: undefined,
    left,
    right,
  };
}

/** Whether `test` holds for any edge whose boxes all pass `enter`. */
export function someEdge(
  tree: EdgeTree | undefined,
  enter: (box: Box) => boolean,
  test: (edge: Edge) => boolean,
): boolean {
  if (!tree || !enter(tree)) return false;
  return tree.edge ? test(tree.edge) : someEdge(tree.left, enter, test) || someEdge(tree.right, enter, test);
}

export function overlap(a: Box, b: Box): boolean {
  const gap = Math.max(a.west - b.east, b.west - a.east, a.south - b.north, b.south - a.north);
  return gap <= TOLERANCE;
}

export function isOnEdge(tree: EdgeTree | undefined, lon: number, lat: number): boolean {
  if (!tree || lon < tree.west - TOLERANCE || lon > tree.east + TOLERANCE) return false;
  if (lat < tree.south - TOLERANCE || lat > tree.north + TOLERANCE) return false;
  return tree.edge ? touches(tree.edge, lon, lat) : isOnEdge(tree.left, lon, lat) || isOnEdge(tree.right, lon, lat);
}

/** How many edges lie due north. The number is odd inside a polygon. */
export function edgesNorthOf(tree: EdgeTree | undefined, lon: number, lat: number): number {
  if (!tree || lon < tree.west || lon >= tree.east || lat > tree.north) return 0;
  if (!tree.edge) return edgesNorthOf(tree.left, lon, lat) + edgesNorthOf(tree.right, lon, lat);
  const { from, to } = tree.edge;
  return from.lat + ((to.lat - from.lat) * (lon - from.lon)) / (to.lon - from.lon) > lat ? 1 : 0;
}
