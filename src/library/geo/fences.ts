import { type Definition, scalar, table } from '../../sdk/index.js';
import { closestIn, isNear, isWithin } from './relations.js';
import type { Place } from './shape.js';
import { checkPosition, metresBetween, positionAt } from './sphere.js';
import { checkMetres, metres, placeReader } from './where.js';

export const SQUARE = "{'type':'Polygon','coordinates':[[[0,0],[2,0],[2,2],[0,2],[0,0]]]}";
const LINE = "{'type':'LineString','coordinates':[[1,1],[3,1]]}";

const distance = scalar({
  name: 'geo:distance',
  description: 'The metres between two positions, along a great circle. Latitude comes first, unlike in the others.',
  params: { latitude1: 'double', longitude1: 'double', latitude2: 'double', longitude2: 'double' },
  returns: 'double',
  examples: [{ args: [0, 179.5, 0, -179.5], result: 111194.92664455874 }],
  call(lat1, lon1, lat2, lon2) {
    checkPosition(lon1, lat1);
    checkPosition(lon2, lat2);
    return metresBetween(lon1, lat1, lon2, lat2);
  },
});

function relation(name: string, says: string, holds: (place: Place, fence: Place) => boolean, ofLine: boolean) {
  return [
    scalar({
      name,
      description: 'Whether a position lies inside a fence or on its edge.',
      params: { longitude: 'double', latitude: 'double', fence: 'string' },
      returns: 'bool',
      examples: [{ args: [1, 1, SQUARE], result: true }],
      setup(site) {
        const fenceOf = placeReader(site, 'fence');
        return (lon, lat, fence) => holds(positionAt(lon, lat), fenceOf(fence));
      },
    }),
    scalar({
      name,
      description: says,
      params: { geometry: 'string', fence: 'string' },
      returns: 'bool',
      examples: [{ args: [LINE, SQUARE], result: ofLine }],
      setup(site) {
        const [placeOf, fenceOf] = [placeReader(site, 'geometry'), placeReader(site, 'fence')];
        return (geometry, fence) => holds(placeOf(geometry), fenceOf(fence));
      },
    }),
  ];
}

function withinDistance(name: string) {
  return [
    scalar({
      name,
      description: 'Whether a position is at most `distance` metres from a fence.',
      params: { longitude: 'double', latitude: 'double', fence: 'string', distance: 'double' },
      returns: 'bool',
      examples: [{ args: [3, 1, SQUARE, 112000], result: true }],
      setup(site) {
        checkMetres(site, 'distance');
        const fenceOf = placeReader(site, 'fence');
        return (lon, lat, fence, gap) => isNear(positionAt(lon, lat), fenceOf(fence), metres(gap, 'distance'));
      },
    }),
    scalar({
      name,
      description: 'Whether any part of a geometry is at most `distance` metres from a fence.',
      params: { geometry: 'string', fence: 'string', distance: 'double' },
      returns: 'bool',
      examples: [{ args: ["{'type':'Circle','radius':50000,'coordinates':[3,1]}", SQUARE, 50000], result: false }],
      setup(site) {
        checkMetres(site, 'distance');
        const [placeOf, fenceOf] = [placeReader(site, 'geometry'), placeReader(site, 'fence')];
        return (geometry, fence, gap) => isNear(placeOf(geometry), fenceOf(fence), metres(gap, 'distance'));
      },
    }),
  ];
}

const closestPoints = table({
  name: 'geo:closestPoints',
  description: 'Appends the position itself (`1From2`) and the position in the fence that is nearest to it (`2From1`).',
  params: { longitude: 'double', latitude: 'double', fence: 'string' },
  columns: {
    closestPointOf1From2Latitude: 'double',
    closestPointOf1From2Longitude: 'double',
    closestPointOf2From1Latitude: 'double',
    closestPointOf2From1Longitude: 'double',
  },
  examples: [{ args: [3, 4, SQUARE], result: [[4, 3, 2, 2]] }],
  setup(site) {
    const fenceOf = placeReader(site, 'fence');
    return {
      process(ctx, lon, lat, fence) {
        const closest = closestIn(fenceOf(fence), positionAt(lon, lat));
        ctx.emit(lat, lon, closest.lat, closest.lon);
      },
    };
  },
});

export const fences: Definition[] = [
  distance,
  ...relation('geo:within', 'Whether no part of a geometry lies outside a fence.', isWithin, false),
  ...relation('geo:intersects', 'Whether a geometry and a fence share any point.', (a, b) => isNear(a, b, 0), true),
  ...withinDistance('geo:withinDistance'),
  ...withinDistance('geo:withindistance'),
  closestPoints,
];
