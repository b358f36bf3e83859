import { createRequire } from 'node:module';
import { isIP } from 'node:net';
import type { CityResponse, Reader } from 'mmdb-lib';
import { ArgumentError, type CallSite, type Definition, describeValue, scalar, table } from '../../sdk/index.js';
import { namedFile } from '../shared/named-file.js';

const MOST_CACHED = 10_000;

/** Decoding a record costs far more than finding it, and many addresses share one. */
class RecordCache extends Map<string | number, unknown> {
  override set(offset: string | number, record: unknown): this {
    if (this.size >= MOST_CACHED) this.clear();
    return super.set(offset, record);
  }
}

function openDatabase(path: string): Reader<CityResponse> {
  const mmdb: typeof import('mmdb-lib') = createRequire(import.meta.url)('mmdb-lib');
  const bytes = namedFile('database', path);
  try {
    return new mmdb.Reader(bytes, { cache: new RecordCache() });
  } catch {
    throw new ArgumentError('database', `"${path}" is not a MaxMind DB (.mmdb) file. If it is an archive, unpack it`);
  }
}

function lookUpFor({ constants }: CallSite): (ip: string) => CityResponse | null {
  const path = constants.database ?? process.env.MILLRACE_GEOIP;
  if (!path)
    throw new Error('it needs the path of a MaxMind DB (.mmdb) file, as the last argument or in MILLRACE_GEOIP');
  const database = openDatabase(String(path));
  return (written) => {
    // A server that listens on IPv6 reports its IPv4 clients in this form.
    const ip = written.replace(/^::ffff:(?=\d+\.)/i, '');
    const version = isIP(ip);
    if (version === 0) throw new ArgumentError('ip', `must be an IP address, not ${describeValue(written)}`);
    return version > database.metadata.ipVersion ? null : database.get(ip);
  };
}

function nameFromIp(name: string, member: 'city' | 'country'): Definition {
  return scalar({
    name,
    description: `The English name of an IP address's ${member} in a MaxMind DB file, or null.`,
    params: { ip: 'string', 'database?': 'const string' },
    returns: 'string',
    setup(site) {
      const lookUp = lookUpFor(site);
      return (ip) => {
        const found = lookUp(ip)?.[member]?.names?.en;
        return typeof found === 'string' ? found : null;
      };
    },
  });
}

const geocoordinate = table({
  name: 'geo:geocoordinate',
  description: 'Appends the position of an IP address in a MaxMind DB file, or nulls.',
  params: { ip: 'string?', 'database?': 'const string' },
  columns: { latitude: 'double', longitude: 'double' },
  setup(site) {
    const lookUp = lookUpFor(site);
    return {
      process(ctx, ip) {
        const location = ip === null ? undefined : lookUp(ip)?.location;
        ctx.emit(location?.latitude ?? null, location?.longitude ?? null);
      },
    };
  },
});

export const ipLookUps = [
  nameFromIp('geo:findCityFromIP', 'city'),
  nameFromIp('geo:findCountryFromIP', 'country'),
  geocoordinate,
];
