import { distance, type Position, RADIANS, wrapped } from './sphere.js';

/** Straight in longitude and latitude, as in GeoJSON. It is short, and does not cross the antimeridian. */
export interface Edge {
  readonly from: Position;
  readonly to: Position;
}

/** Positions this many degrees apart, about 0.1 mm, count as the same. */
export const TOLERANCE = 1e-9;

/** In degrees. Along so short an edge, the distance to any position has one minimum. */
const LONGEST_EDGE = 1;

export function along({ from, to }: Edge, share: number): Position {
  return share === 1
    ? to
    : { lon: from.lon + (to.lon - from.lon) * share, lat: from.lat + (to.lat - from.lat) * share };
}

/** How far east a step goes. It takes the short way, unless it runs along a pole or from -180 to 180. */
function eastward(from: Position, to: Position): number {
  const step = to.lon - from.lon;
  const alongPole = Math.abs(from.lat) === 90 && from.lat === to.lat;
  return alongPole || Math.abs(step) === 360 ? step : wrapped(step);
}

function shortened(edge: Edge): Edge[] {
  const span = Math.max(Math.abs(edge.to.lon - edge.from.lon), Math.abs(edge.to.lat - edge.from.lat));
  const length = Math.ceil(span / LONGEST_EDGE);
  if (length <= 1) return [edge];
  return Array.from({ length }, (_, at) => ({ from: along(edge, at / length), to: along(edge, (at + 1) / length) }));
}

export function edgesOfLine(line: readonly Position[]): Edge[] {
  const edges: Edge[] = [];
  line.forEach((from, index) => {
    const to = line[index + 1];
    if (!to) return;
    const step = eastward(from, to);
    if (step === to.lon - from.lon) {
      edges.push(...shortened({ from, to }));
      return;
    }
    const lon = 180 * Math.sign(step);
    const lat = from.lat + ((to.lat - from.lat) * (lon - from.lon)) / step;
    edges.push(...shortened({ from, to: { lon, lat } }), ...shortened({ from: { lon: -lon, lat }, to }));
  });
  return edges;
}

/** A ring that goes round the Earth holds the nearer pole, so it is closed along that. */
export function edgesOfRing(ring: readonly Position[]): Edge[] {
  const [first] = ring;
  if (!first) return [];
  // On a ring along one parallel, -180 and 180 are one corner, and not the ends of a way back.
  const isParallel = ring.every(({ lat }) => lat === first.lat);
  const corners = [...ring, first].map((corner) =>
    isParallel && corner.lon === 180 ? { ...corner, lon: -180 } : corner,
  );
  const edges = edgesOfLine(corners);
  let turn = 0;
  let northness = 0;
  for (const { from, to } of edges) {
    turn += to.lon - from.lon;
    northness += (to.lon - from.lon) * Math.sin(from.lat * RADIANS);
  }
  if (Math.abs(turn) < 180) return edges;
  const lat = northness / turn >= 0 ? 90 : -90;
  return edges.concat(shortened({ from: { lon: -180, lat }, to: { lon: 180, lat } }));
}

export function touches({ from, to }: Edge, lon: number, lat: number): boolean {
  const east = to.lon - from.lon;
  const north = to.lat - from.lat;
  const projected = ((lon - from.lon) * east + (lat - from.lat) * north) / (east * east + north * north) || 0;
  const share = Math.max(0, Math.min(1, projected));
  return Math.abs(from.lon + share * east - lon) <= TOLERANCE && Math.abs(from.lat + share * north - lat) <= TOLERANCE;
}

/** The shares of `edge` at which `other` meets it. */
export function meetings(edge: Edge, other: Edge): number[] {
  const east = edge.to.lon - edge.from.lon;
  const north = edge.to.lat - edge.from.lat;
  const side = ({ lon, lat }: Position): number => (lat - edge.from.lat) * east - (lon - edge.from.lon) * north;
  const [before, after] = [side(other.from), side(other.to)];
  const candidates = before * after < 0 ? [along(other, before / (before - after))] : [other.from, other.to];
  return candidates
    .filter(({ lon, lat }) => touches(edge, lon, lat))
    .map(
      ({ lon, lat }) => ((lon - edge.from.lon) * east + (lat - edge.from.lat) * north) / (east ** 2 + north ** 2) || 0,
    );
}

/** The position on an edge that is nearest on the sphere: an end, or where the distance stops falling. */
export function nearestOn(edge: Edge, target: Position): Position {
  const { from, to } = edge;
  const [sin, cos] = [Math.sin(target.lat * RADIANS), Math.cos(target.lat * RADIANS)];
  // The slope of the cosine of the angle to the target, which is positive while the edge draws nearer.
  const approach = (share: number): number => {
    const lat = (from.lat + (to.lat - from.lat) * share) * RADIANS;
    const lon = (from.lon + (to.lon - from.lon) * share - target.lon) * RADIANS;
    const northward = sin * Math.cos(lat) - cos * Math.sin(lat) * Math.cos(lon);
    return (to.lat - from.lat) * northward - (to.lon - from.lon) * cos * Math.cos(lat) * Math.sin(lon);
  };
  let [low, high, atLow, atHigh] = [0, 1, approach(0), approach(1)];
  if (!(atLow > 0 && atHigh < 0)) return distance(from, target) <= distance(to, target) ? from : to;
  let share = 0;
  // The slope is nearly straight, so false position settles in a few rounds.
  for (let round = 0, moved = 1; round < 10 && moved > TOLERANCE; round++) {
    const next = low + ((high - low) * atLow) / (atLow - atHigh);
    moved = Math.abs(next - share);
    share = next;
    const slope = approach(share);
    if (slope > 0) [low, atLow] = [share, slope];
    else [high, atHigh] = [share, slope];
  }
  return along(edge, share);
}
