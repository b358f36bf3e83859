import { describeValue, ValueError } from '../../sdk/index.js';
import { parseLenientJson } from '../shared/lenient-json.js';
import { edgesOfLine, edgesOfRing } from './edges.js';
import { type Part, type Place, Shape } from './shape.js';
import { type Position, positionAt } from './sphere.js';

/** Counted after long edges are cut into pieces of a degree. */
const MOST_EDGES = 1_000_000;

/** Reads GeoJSON, in which single quotes are allowed, or a `Circle`. */
export function parsePlace(text: string): Place {
  let json = parseLenientJson(text);
  if (memberOf(json, 'type') === 'Feature') json = memberOf(json, 'geometry');
  const type = memberOf(json, 'type');
  if (type !== 'Point' && type !== 'Circle') return new Shape(new PartReader().partsOf(json));
  const centre = positionOf(memberOf(json, 'coordinates'));
  if (type === 'Point') return centre;
  const radius = memberOf(json, 'radius');
  if (typeof radius === 'number' && radius >= 0) return { lon: centre.lon, lat: centre.lat, radius };
  throw new ValueError(`a Circle needs a "radius" of 0 or more metres, not ${describeValue(radius ?? null)}`);
}

function memberOf(json: unknown, name: string): unknown {
  if (typeof json === 'object' && json !== null && !Array.isArray(json)) return Reflect.get(json, name);
  throw new ValueError(`${describeValue(json ?? null)} is not a GeoJSON object`);
}

function listOf(json: unknown, least: number, what: string): unknown[] {
  if (Array.isArray(json) && json.length >= least) return json;
  throw new ValueError(`expected a list of ${least} or more ${what}, got ${describeValue(json ?? null)}`);
}

function positionOf(json: unknown): Position {
  const [lon, lat] = Array.isArray(json) ? json : [];
  if (typeof lon === 'number' && typeof lat === 'number') return positionAt(lon, lat);
  throw new ValueError(`expected [longitude, latitude], got ${describeValue(json ?? null)}`);
}

/** Keeps count of the edges, since a short text can describe very many. */
class PartReader {
  private edges = 0;

  partsOf(json: unknown): Part[] {
    const type = memberOf(json, 'type');
    const coordinates = memberOf(json, 'coordinates');
    switch (type) {
      case 'Point':
      case 'LineString':
      case 'Polygon':
        return [this[type](coordinates)];
      case 'MultiPoint':
        return listOf(coordinates, 1, 'positions').map((each) => this.Point(each));
      case 'MultiLineString':
        return listOf(coordinates, 1, 'lines').map((each) => this.LineString(each));
      case 'MultiPolygon':
        return listOf(coordinates, 1, 'polygons').map((each) => this.Polygon(each));
      case 'GeometryCollection':
        return listOf(memberOf(json, 'geometries'), 1, 'geometries').flatMap((each) => this.partsOf(each));
      case 'FeatureCollection':
        return listOf(memberOf(json, 'features'), 1, 'features').flatMap((each) => this.partsOf(each));
      case 'Feature':
        return this.partsOf(memberOf(json, 'geometry'));
      case 'Circle':
        throw new ValueError('a Circle cannot be part of a collection');
      default:
        throw new ValueError(`${describeValue(type ?? null)} is not a GeoJSON type, such as Point or Polygon`);
    }
  }

  private Point(coordinates: unknown): Part {
    const position = positionOf(coordinates);
    return { edges: [{ from: position, to: position }], filled: false };
  }

  private LineString(coordinates: unknown): Part {
    return { edges: edgesOfLine(this.path(coordinates, 2)), filled: false };
  }

  private Polygon(coordinates: unknown): Part {
    return { edges: listOf(coordinates, 1, 'rings').flatMap((ring) => edgesOfRing(this.path(ring, 3))), filled: true };
  }

  private path(coordinates: unknown, least: number): Position[] {
    const path = listOf(coordinates, least, 'positions').map(positionOf);
    path.forEach(({ lon, lat }, index) => {
      const before = path.at(index - 1) ?? { lon, lat };
      this.edges += Math.max(1, Math.abs(lon - before.lon), Math.abs(lat - before.lat));
    });
    if (this.edges > MOST_EDGES)
      throw new ValueError(`the geometry has more than ${MOST_EDGES} edges or degrees of edge`);
    return path;
  }
}
