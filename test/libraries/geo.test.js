import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openQuery } from '../library/queries.js';
import { evaluate, play } from './support.js';

const DEGREE = 111_194.926_644_558_74;
const SEEDED = { seed: 7, numRuns: 150 };

/** Positions from a flat list of longitudes and latitudes. */
const path = (...numbers) => numbers.flatMap((lon, at) => (at % 2 ? [] : [[lon, numbers[at + 1]]]));
const ring = (west, south, east, north) => path(west, south, east, south, east, north, west, north, west, south);
const geometry = (type, coordinates, more) => JSON.stringify({ type, coordinates, ...more });
const polygon = (...rings) => geometry('Polygon', rings);
const box = (...sides) => polygon(ring(...sides));
const line = (...numbers) => geometry('LineString', path(...numbers));
const point = (lon, lat) => geometry('Point', [lon, lat]);
const circle = (lon, lat, radius) => geometry('Circle', [lon, lat], { radius });

function metres([lon1, lat1], [lon2, lat2]) {
  const vector = (lon, lat) => {
    const [east, north] = [(lon * Math.PI) / 180, (lat * Math.PI) / 180];
    return [Math.cos(north) * Math.cos(east), Math.cos(north) * Math.sin(east), Math.sin(north)];
  };
  const [a, b] = [vector(lon1, lat1), vector(lon2, lat2)];
  return 2 * 6_371_000 * Math.asin(Math.min(1, Math.hypot(...a.map((each, axis) => each - b[axis])) / 2));
}

const degrees = (least, most) => fc.integer({ min: least * 100, max: most * 100 }).map((each) => each / 100);
const anywhere = fc.tuple(degrees(-180, 180), degrees(-90, 90));

const PACIFIC = box(170, -10, -170, 10);
const SPLIT = geometry('MultiPolygon', [[ring(170, -10, 180, 10)], [ring(-180, -10, -170, 10)]]);
const ARCTIC = polygon(path(0, 80, 90, 80, 180, 80, -90, 80, 0, 80));
const ANTARCTIC = polygon(path(-180, -70, -60, -70, 60, -70, 180, -70, -180, -70));
const RING = polygon(ring(0, 0, 10, 10), ring(4, 4, 6, 6));
const NOTCHED = polygon(path(0, 0, 0.9, 0, 0.9, 0.9, 0.45, 0.1, 0, 0.9, 0, 0));

describe('distances', () => {
  it.each([
    ['0, 179.5, 0, -179.5', DEGREE],
    ['89.5, 0, 89.5, 180', DEGREE],
    ['90, 10, 90, -120', 0],
    ['0, 0, 0, 180', 180 * DEGREE],
  ])('geo:distance(%s)', async (args, expected) => {
    expect(await evaluate(`geo:distance(${args})`)).toBeCloseTo(expected, 3);
  });

  it('finds a point on an edge that no other on it is nearer than', async () => {
    const run = await openQuery(
      'x double, y double, f string',
      '#geo:closestPoints(x, y, f) select closestPointOf2From1Longitude, closestPointOf2From1Latitude',
    );
    const property = (target, [lon, lat], east, toLat) => {
      run.send([...target, line(lon, lat, lon + east, toLat)]);
      const samples = Array.from({ length: 2001 }, (_, at) => [
        lon + (east * at) / 2000,
        lat + ((toLat - lat) * at) / 2000,
      ]);
      const least = Math.min(...samples.map((sample) => metres(sample, target)));
      const found = metres(run.rows.at(-1), target);
      expect(found).toBeLessThan(least + 0.5);
      expect(found).toBeGreaterThan(least - 8000);
    };
    fc.assert(fc.property(anywhere, anywhere, degrees(-170, 170), degrees(-89, 89), property), SEEDED);
    run.send([10, 0, circle(0, 0, DEGREE)]);
    expect(metres(run.rows.at(-1), [1, 0])).toBeLessThan(0.001);
    expect(run.errors).toEqual([]);
  });
});

describe('fences', () => {
  it.each([
    ['across the antimeridian', PACIFIC, path(175, 0, 180, 0, -180, 0, -175, 0, 185, 0), path(0, 0, 169, 0, 180, 11)],
    ['cut at the antimeridian', SPLIT, path(175, 0, 180, 0, -180, 0, -175, 0), path(0, 0, -169, 0)],
    ['ending at the antimeridian', box(170, 0, 180, 5), path(180, 1, -180, 1), path(-179.9, 1)],
    ['round the north pole', ARCTIC, path(0, 90, 33, 85, 180, 81, -90, 80), path(33, 79, 0, -90)],
    ['round the south pole', ANTARCTIC, path(0, -90, 180, -75, 12, -71), path(12, -69, 0, 90)],
    ['of the whole world', box(-180, -90, 180, 90), path(0, 0, 180, 0, 5, 90, 5, -90), []],
    ['of a band', box(-180, 60, 180, 70), path(0, 65, 180, 65), path(0, 75, 0, 55)],
    ['with a hole', RING, path(1, 1, 4, 5, 0, 0, 10, 3.3, 5, 1), path(5, 5, 11, 5)],
    ['of a circle at a pole', circle(0, 89.5, DEGREE + 1), path(180, 89.5, 0, 90), path(180, 89.4)],
  ])('a fence %s', async (_, fence, inside, outside) => {
    const run = await openQuery('x double, y double', ` select geo:within(x, y, '${fence}') as r`);
    for (const position of [...inside, ...outside]) run.send(position);
    expect(run.rows.flat()).toEqual([...inside.map(() => true), ...outside.map(() => false)]);
  });

  it.each([
    ['a fence itself', RING, RING, true, true],
    ['a box over the hole', box(3, 3, 7, 7), RING, false, true],
    ['a box in the hole', box(4.5, 4.5, 5.5, 5.5), RING, false, false],
    ['a box round the fence', box(-5, -5, 15, 15), RING, false, true],
    ['a line over a notch', line(0.1, 0.5, 0.8, 0.5), NOTCHED, false, true],
    ['lines that cross', line(0, 0, 0.5, 0.5), line(0, 0.5, 0.5, 0), false, true],
    ['a line over the antimeridian', line(175, 0, -175, 3), SPLIT, true, true],
    ['a circle on the cut', circle(180, 0, 5 * DEGREE), SPLIT, true, true],
    ['a circle over the edge', circle(171, 0, 2 * DEGREE), PACIFIC, false, true],
    ['a circle on the pole', circle(0, 90, 9 * DEGREE), ARCTIC, true, true],
    ['a box in a circle', box(179, -1, -179, 1), circle(180, 0, 2 * DEGREE), true, true],
    ['a point beside a line', point(1, 1.1), line(0, 0, 2, 2), false, false],
  ])('%s', async (_, g, f, within, intersects) => {
    expect(await evaluate('geo:within(g, f)', { g, f })).toBe(within);
    expect(await evaluate('geo:intersects(g, f) and geo:intersects(f, g)', { g, f })).toBe(intersects);
  });

  it.each([
    [point(-179, 0), box(170, -5, 179, 5), 2],
    [point(180, 89), line(0, 80, 0, 88), 3],
    [box(-178, -1, -177, 1), polygon(path(170, -5, 179, 0, 170, 5)), 3],
    [circle(0, 0, DEGREE), circle(5, 0, DEGREE), 3],
  ])('%s is as far as it should be from %s', async (g, f, gap) => {
    const near = (by) => `geo:withinDistance(g, f, ${gap * DEGREE + by})`;
    expect(await evaluate(`${near(1)} and not ${near(-1)}`, { g, f })).toBe(true);
  });

  it('reads features, and refuses a bad constant at compile time and a bad value as an error record', async () => {
    const f = `{"type":"FeatureCollection","features":[{"type":"Feature","geometry":${RING}}]}`;
    expect(await evaluate('geo:within(1, 1, f)', { f })).toBe(true);
    await expect(openQuery('x double', `[geo:within(x, x, "{'type':'Blob'}")]`)).rejects.toThrow('not a GeoJSON type');
    await expect(evaluate('geo:within(1, 1, f)', { f: polygon([[0, 0]]) })).rejects.toThrow('3 or more positions');
    await expect(evaluate('geo:distance(y, 0, 0, 0)', { y: 120 })).rejects.toThrow('latitude must be from -90 to 90');
  });
});

describe('tracking, restored after each event', () => {
  const MOVES = 'id string, x double, y double';

  it('reports crossings for each id, and skips a missing position', async () => {
    const steps = [
      ['a', 160, 0],
      ['a', 179, 0],
      ['b', -179, 0],
      ['a', null, 0],
      ['a', -179, 0],
      ['a', -160, 0],
    ];
    const run = await play(MOVES, `#geo:crosses(id, x, y, '${PACIFIC}') select id, crosses`, steps);
    expect(run.rows).toEqual([
      ['a', true],
      ['b', true],
      ['a', false],
    ]);
  });

  it('measures staying from where an object settled, so that creeping away counts', async () => {
    const steps = [0, 0.4, 0.8, 1.2, 1.3].map((x) => ['a', line(x, 0, x, 0.1)]);
    const query = `#geo:stationary(id, g, ${DEGREE}) select isStationary`;
    expect((await play('id string, g string', query, steps)).rows.flat()).toEqual([true, false, true]);
  });

  it('averages beacons across the antimeridian until they leave or lapse', async () => {
    const query = "#geo:locationApproximate('cart', 0.0, x, p, b, 1.0, t) select averagedLongitude, averageExist";
    const steps = [
      [179, 'ENTER', 'a', 0],
      [-177, 'ENTER', 'b', 1],
      [-177, 'RANGE', 'b', 300_001],
      [0, 'EXIT', 'b', 300_002],
    ];
    const run = await play('x double, p string, b string, t long', query, steps);
    expect(run.rows).toEqual([
      [179, true],
      [-179, true],
      [-177, true],
      [null, false],
    ]);
  });

  it.each([
    ['the antimeridian', degrees(177, 183), degrees(-3, 3)],
    ['a pole', degrees(-180, 180), degrees(86, 90)],
  ])('finds the same neighbours as all pairs do, at %s', async (_, lon, lat) => {
    const move = fc.tuple(
      fc.nat(150),
      lon,
      lat,
      fc.constantFrom(0, 0, 0, 9000),
      fc.constantFrom(30_000, 30_000, 70_000),
    );
    const run = await openQuery(
      'id string, g string, r double',
      '#geo:proximity(id, g, r) select id, proximityWith, inCloseProximity',
    );
    const [places, pairs, expected] = [new Map(), new Set(), []];
    for (const [step, [number, x, y, size, radius]] of fc.sample(move, { seed: 7, numRuns: 600 }).entries()) {
      const id = String(number);
      places.delete(id);
      for (const other of [...places.keys()].sort()) {
        const { position, extent } = places.get(other);
        const pair = [id, other].sort().join();
        const near = metres([x, y], position) <= radius + size + extent;
        if (near !== pairs.has(pair)) expected.push([id, other, near]);
        pairs[near ? 'add' : 'delete'](pair);
      }
      places.set(id, { position: [x, y], extent: size });
      run.send([id, circle(x, y, size), radius]);
      if (step % 100 === 0) await run.restart();
    }
    expect(expected.length).toBeGreaterThan(500);
    expect(run.rows).toEqual(expected);
  });
});
