import { ArgumentError, describeValue, streamProcessor } from '../../sdk/index.js';
import { type Position, positionAt, weightedMean } from './sphere.js';

const LAPSE = 5 * 60_000;

interface Beacon extends Position {
  readonly weight: number;
  readonly time: number;
}

/** Nine decimals are a tenth of a millimetre. Rounding to them hides the noise of the trigonometry. */
const rounded = (degrees: number): number => Math.round(degrees * 1e9) / 1e9 + 0;

export const locationApproximate = streamProcessor({
  name: 'geo:locationApproximate',
  description:
    'Appends the weighted mean position of the beacons that `id` hears. `proximity` is ENTER, RANGE or EXIT, and a ' +
    'beacon lapses after five minutes of `time` without a report. With none left, `averageExist` is false.',
  params: {
    id: 'string',
    latitude: 'double',
    longitude: 'double',
    proximity: 'string',
    beacon: 'string',
    weight: 'double',
    time: 'long',
  },
  columns: { averagedLatitude: 'double', averagedLongitude: 'double', averageExist: 'bool' },
  examples: [
    {
      rows: [
        ['cart', 0, 10, 'ENTER', 'door', 1, 0],
        ['cart', 0, 12, 'ENTER', 'till', 1, 1000],
      ],
      result: [
        [0, 10, true],
        [0, 11, true],
      ],
    },
  ],
  init: () => new Map<string, Map<string, Beacon>>(),
  process(ctx, row, id, lat, lon, proximity, beacon, weight, time) {
    if (row.expired) return ctx.emit(row, null, null, null);
    const word = proximity.toUpperCase();
    const beacons = ctx.state.get(id) ?? new Map<string, Beacon>();
    if (word === 'EXIT') beacons.delete(beacon);
    else if (word !== 'ENTER' && word !== 'RANGE') {
      throw new ArgumentError('proximity', `must be ENTER, RANGE or EXIT, not ${describeValue(proximity)}`);
    } else if (!(weight > 0 && Number.isFinite(weight))) {
      throw new ArgumentError('weight', `must be above 0, got ${weight}`);
    } else beacons.set(beacon, { lon: positionAt(lon, lat).lon, lat, weight, time });

    for (const [name, heard] of beacons) if (time - heard.time > LAPSE) beacons.delete(name);
    if (beacons.size === 0) {
      ctx.state.delete(id);
      ctx.emit(row, null, null, false);
      return;
    }
    ctx.state.set(id, beacons);
    const mean = weightedMean(beacons.values());
    ctx.emit(row, rounded(mean.lat), rounded(mean.lon), true);
  },
});
