import { ArgumentError, openBridge } from '../../sdk/index.js';
import { cached } from '../shared/cache.js';
import type { Geocoder } from './addresses.js';

const TIME_LIMIT = 10_000;

interface Answer {
  readonly lat?: string;
  readonly lon?: string;
  readonly display_name?: string;
  readonly address?: Readonly<Record<string, string>>;
}

/** Asks a service that speaks Nominatim's API. A query in its URL, such as a key, goes with each request. */
export async function serviceGeocoder(service: string): Promise<Geocoder> {
  if (!URL.canParse(service) || !/^https?:/i.test(service)) {
    throw new ArgumentError('service', 'must be an http or https URL');
  }
  const module = new URL('./nominatim-worker.js', import.meta.url);
  const bridge = await openBridge<string, unknown>({ module, timeout: TIME_LIMIT });
  // The first request starts it again, so that an app that gets no events holds no thread.
  bridge.close();
  const get = cached((url) => bridge.call(url));
  const ask = (endpoint: string, query: Record<string, string>): unknown => {
    const url = new URL(service);
    url.pathname = `${url.pathname.replace(/\/$/, '')}/${endpoint}`;
    for (const [name, value] of Object.entries({ ...query, format: 'json' })) url.searchParams.set(name, value);
    return get(url.href);
  };
  return {
    find(text) {
      const answers = ask('search', { q: text, limit: '1' });
      if (!Array.isArray(answers)) throw new Error('the geocoding service did not answer with a list of places');
      if (answers.length === 0) return null;
      const { lat, lon, display_name: address = text }: Answer = answers[0] ?? {};
      const found = { lat: Number(lat), lon: Number(lon), address };
      if (Number.isNaN(found.lat + found.lon)) throw new Error('the geocoding service gave a place without a position');
      return found;
    },
    addressAt({ lon, lat }) {
      const answer: Answer = ask('reverse', { lat: String(lat), lon: String(lon), addressdetails: '1' }) ?? {};
      const { address = {} } = answer;
      return {
        streetNumber: address.house_number,
        neighborhood: address.neighbourhood ?? address.suburb,
        route: address.road,
        administrativeAreaLevelTwo: address.county ?? address.state_district,
        administrativeAreaLevelOne: address.state,
        country: address.country,
        countryCode: address.country_code?.toUpperCase(),
        postalCode: address.postcode,
        formattedAddress: answer.display_name,
      };
    },
    close: () => bridge.close(),
  };
}
