import { ValueError } from '../../sdk/index.js';

/** The Earth's mean radius in metres. */
export const EARTH_RADIUS = 6_371_000;
export const RADIANS = Math.PI / 180;

/** In degrees. */
export interface Position {
  readonly lon: number;
  readonly lat: number;
}

/** A direction from the Earth's centre. Unlike degrees, it has no seam at the antimeridian or the poles. */
export type Vector = readonly [x: number, y: number, z: number];

export function checkPosition(lon: number, lat: number): void {
  if (!(Math.abs(lat) <= 90)) throw new ValueError(`a latitude must be from -90 to 90, got ${lat}`);
  if (!(Math.abs(lon) <= 360)) throw new ValueError(`a longitude must be from -360 to 360, got ${lon}`);
}

export function positionAt(lon: number, lat: number): Position {
  checkPosition(lon, lat);
  return { lon: wrapped(lon), lat };
}

/** The same longitude, from -180 to 180. */
export function wrapped(lon: number): number {
  return Math.abs(lon) <= 180 ? lon : lon - 360 * Math.round(lon / 360);
}

/** Metres along the great circle, by the haversine formula. */
export function metresBetween(lon1: number, lat1: number, lon2: number, lat2: number): number {
  const north = Math.sin(((lat2 - lat1) * RADIANS) / 2);
  const east = Math.sin((wrapped(lon2 - lon1) * RADIANS) / 2);
  const haversine = north * north + Math.cos(lat1 * RADIANS) * Math.cos(lat2 * RADIANS) * east * east;
  return 2 * EARTH_RADIUS * Math.asin(Math.sqrt(Math.min(1, haversine)));
}

export function distance(a: Position, b: Position): number {
  return metresBetween(a.lon, a.lat, b.lon, b.lat);
}

export function vectorOf({ lon, lat }: Position): Vector {
  const across = Math.cos(lat * RADIANS);
  return [across * Math.cos(lon * RADIANS), across * Math.sin(lon * RADIANS), Math.sin(lat * RADIANS)];
}

export function weightedMean(members: Iterable<Position & { readonly weight: number }>): Position {
  let [x, y, z] = [0, 0, 0];
  for (const member of members) {
    const vector = vectorOf(member);
    x += vector[0] * member.weight;
    y += vector[1] * member.weight;
    z += vector[2] * member.weight;
  }
  return { lon: Math.atan2(y, x) / RADIANS, lat: Math.atan2(z, Math.hypot(x, y)) / RADIANS };
}

/** The position that lies so many metres along the great circle from one position to another, farther one. */
export function towards(from: Position, to: Position, metres: number): Position {
  return weightedMean([
    { ...from, weight: Math.sin((distance(from, to) - metres) / EARTH_RADIUS) },
    { ...to, weight: Math.sin(metres / EARTH_RADIUS) },
  ]);
}
