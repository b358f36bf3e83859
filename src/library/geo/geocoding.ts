import { type CallSite, type Columns, type Definition, type TableCallbacks, table } from '../../sdk/index.js';
import { sharing } from '../shared/sharing.js';
import { ADDRESS_PARTS, type Geocoder } from './addresses.js';
import { positionAt } from './sphere.js';

async function geocoderFor({ constants }: CallSite): Promise<Geocoder> {
  const service = constants.service ?? process.env.MILLRACE_GEOCODER;
  if (!service) return (await import('./cities.js')).offlineGeocoder();
  return (await import('./nominatim.js')).serviceGeocoder(String(service));
}

const geocode = table({
  name: 'geo:geocode',
  description:
    'Appends the position and the full address of a place, or nulls if it is unknown. It knows towns offline, and ' +
    'streets through a Nominatim `service`.',
  params: { place: 'string?', 'service?': 'const string' },
  columns: { latitude: 'double', longitude: 'double', address: 'string' },
  examples: [{ args: ['Paris, TX'], result: [[33.66094, -95.55551, 'Paris, TX, United States']] }],
  async setup(site): Promise<TableCallbacks<object, [place: string | null, service?: string]>> {
    const geocoder = await geocoderFor(site);
    return {
      ...sharing(geocoder, () => ({})),
      process(ctx, place) {
        const found = place?.trim() ? geocoder.find(place) : null;
        ctx.emit(found?.lat ?? null, found?.lon ?? null, found?.address ?? null);
      },
    };
  },
});

const addressColumns: Columns = Object.fromEntries(ADDRESS_PARTS.map((part) => [part, 'string']));

const reverseGeocode = table({
  name: 'geo:reversegeocode',
  description:
    'Appends the parts of the address at a position, with `N/A` for those unknown. It knows the nearest town ' +
    'offline, and streets through a Nominatim `service`.',
  params: { longitude: 'double?', latitude: 'double?', 'service?': 'const string' },
  columns: addressColumns,
  examples: [
    {
      args: [8.55, 47.367],
      result: [['N/A', 'N/A', 'N/A', 'N/A', 'ZH', 'Switzerland', 'CH', 'N/A', 'Zürich, ZH, Switzerland']],
    },
  ],
  async setup(site): Promise<TableCallbacks<object, [lon: number | null, lat: number | null, service?: string]>> {
    const geocoder = await geocoderFor(site);
    return {
      ...sharing(geocoder, () => ({})),
      process(ctx, lon, lat) {
        const address = lon === null || lat === null ? {} : geocoder.addressAt(positionAt(lon, lat));
        ctx.emit(...ADDRESS_PARTS.map((part) => address[part] ?? 'N/A'));
      },
    };
  },
});

export const geocoding: Definition[] = [geocode, reverseGeocode];
