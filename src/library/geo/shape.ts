import { type EdgeTree, edgesNorthOf, isOnEdge, treeOf } from './edge-tree.js';
import { along, type Edge, TOLERANCE } from './edges.js';
import { distance, EARTH_RADIUS, type Position, RADIANS, wrapped } from './sphere.js';

/** A point or a circle, or else any other geometry. */
export type Place = Circle | Shape;

/** A point has no radius. */
export interface Circle extends Position {
  readonly radius?: number;
}

/** A point, a line, or a polygon with its holes, which is `filled`. */
export interface Part {
  readonly edges: readonly Edge[];
  readonly filled: boolean;
}

interface Border {
  readonly tree: EdgeTree | undefined;
  /** A position just outside each of its edges. */
  readonly beyond: readonly Position[];
}

const ASIDE = 100 * TOLERANCE;

/** Points, lines and polygons, indexed. */
export class Shape {
  readonly edges: readonly Edge[];
  readonly tree: EdgeTree | undefined;
  private readonly areas: readonly (EdgeTree | undefined)[];
  private knownBorder: Border | undefined;
  private knownCircle: Required<Circle> | undefined;

  constructor(readonly parts: readonly Part[]) {
    const only = parts.length === 1 ? parts[0] : undefined;
    this.edges = only?.edges ?? parts.flatMap(({ edges }) => edges);
    this.tree = treeOf(this.edges);
    this.areas = parts.filter(({ filled }) => filled).map(({ edges }) => (only ? this.tree : treeOf(edges)));
  }

  /** Whether a position is inside or on the edge. */
  covers({ lon, lat }: Position): boolean {
    const { tree } = this;
    if (!tree || lat < tree.south - TOLERANCE || lat > tree.north + TOLERANCE) return false;
    if (Math.abs(lat) === 90) return true;
    const onSeam = Math.abs(lon) === 180;
    for (const area of this.areas) if (edgesNorthOf(area, onSeam ? -180 : lon, lat) % 2 === 1) return true;
    return isOnEdge(tree, lon, lat) || (onSeam && isOnEdge(tree, -lon, lat));
  }

  /** The edges with the outside beside them. A cut at the antimeridian, or between two polygons, is none. */
  get border(): Border {
    if (this.knownBorder) return this.knownBorder;
    const beyond: Position[] = [];
    const edges = this.edges.filter((edge) => {
      const outside = sidesOf(edge).find((side) => !this.covers(side));
      if (outside) beyond.push(outside);
      return outside;
    });
    this.knownBorder = { tree: treeOf(edges), beyond };
    return this.knownBorder;
  }

  /** A circle that holds all of it. */
  get circle(): Required<Circle> {
    if (this.knownCircle) return this.knownCircle;
    const centre = this.edges[0]?.from ?? { lon: 0, lat: 0 };
    const reach = ({ from, to }: Edge): number =>
      distance(centre, from) + Math.hypot(to.lon - from.lon, to.lat - from.lat) * RADIANS * EARTH_RADIUS;
    this.knownCircle = { ...centre, radius: this.edges.reduce((most, edge) => Math.max(most, reach(edge)), 0) };
    return this.knownCircle;
  }
}

export function circleAround(place: Place): Circle {
  return place instanceof Shape ? place.circle : place;
}

function sidesOf(edge: Edge): Position[] {
  const { lon, lat } = along(edge, 0.5);
  const angle = Math.atan2(edge.to.lat - edge.from.lat, edge.to.lon - edge.from.lon);
  return [ASIDE, -ASIDE].map((step) => ({
    lon: wrapped(lon - step * Math.sin(angle)),
    lat: Math.max(-90, Math.min(90, lat + step * Math.cos(angle))),
  }));
}
