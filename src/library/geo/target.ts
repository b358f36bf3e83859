import type { Angle, Box, EdgeTree } from './edge-tree.js';
import { nearestOn } from './edges.js';
import { distance, EARTH_RADIUS, type Position, RADIANS } from './sphere.js';

const angleOf = (degrees: number): Angle => ({ sin: Math.sin(degrees * RADIANS), cos: Math.cos(degrees * RADIANS) });

/** The square of the straight line through a unit sphere. It orders gaps as metres do, and needs no trigonometry. */
export function gapOf(metres: number): number {
  return metres >= Math.PI * EARTH_RADIUS ? Number.POSITIVE_INFINITY : (2 * Math.sin(metres / EARTH_RADIUS / 2)) ** 2;
}

/** A position, prepared for measuring to many boxes. */
export class Target {
  private readonly lon: Angle;
  private readonly lat: Angle;

  constructor(private readonly position: Position) {
    this.lon = angleOf(position.lon);
    this.lat = angleOf(position.lat);
  }

  /** The `gapOf` its distance to a box. */
  gapTo(box: Box): number {
    box.sides ??= [angleOf(box.west), angleOf(box.east), angleOf(box.south), angleOf(box.north)];
    const { sides } = box;
    const { lon, lat, position } = this;
    // Its coordinates, with the box's nearest meridian in the plane of x and z.
    let x = lat.cos;
    let y = 0;
    const z = lat.sin;
    if (position.lon < box.west || position.lon > box.east) {
      const side = cosBetween(lon, sides[0]) > cosBetween(lon, sides[1]) ? sides[0] : sides[1];
      x = lat.cos * cosBetween(lon, side);
      y = lat.cos * (lon.sin * side.cos - lon.cos * side.sin);
    }
    const south = sides[2];
    const north = sides[3];
    const isAbreast = x > 0 && z * south.cos >= x * south.sin && z * north.cos <= x * north.sin;
    if (isAbreast) return y * y + (Math.sqrt(x * x + z * z) - 1) ** 2;
    return y * y + Math.min((x - south.cos) ** 2 + (z - south.sin) ** 2, (x - north.cos) ** 2 + (z - north.sin) ** 2);
  }

  /** The nearest position on any edge. */
  nearestIn(tree: EdgeTree | undefined): { position: Position; metres: number } {
    let best = { position: this.position, metres: Number.POSITIVE_INFINITY };
    let bound = Number.POSITIVE_INFINITY;
    const visit = ({ edge, left, right }: EdgeTree): void => {
      if (edge) {
        const position = nearestOn(edge, this.position);
        const metres = distance(position, this.position);
        if (metres >= best.metres) return;
        best = { position, metres };
        bound = gapOf(metres);
      } else if (left && right) {
        const toLeft = this.gapTo(left);
        const toRight = this.gapTo(right);
        if (Math.min(toLeft, toRight) < bound) visit(toLeft <= toRight ? left : right);
        if (Math.max(toLeft, toRight) < bound) visit(toLeft <= toRight ? right : left);
      }
    };
    if (tree) visit(tree);
    return best;
  }
}

function cosBetween(a: Angle, b: Angle): number {
  return a.cos * b.cos + a.sin * b.sin;
}
