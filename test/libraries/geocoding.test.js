import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { openQuery } from '../library/queries.js';
import { mmdbOf } from './mmdb.js';
import { evaluate, play } from './support.js';

afterEach(() => vi.unstubAllEnvs());

describe('offline', () => {
  it('finds the largest place that fits, whatever its case and accents', async () => {
    const places = [
      'paris',
      'ZURICH',
      'London, Canada',
      'New York, NY, USA',
      'St Louis',
      '1 High Street, Oxford',
      null,
    ];
    const run = await play(
      'p string',
      '#geo:geocode(p) select address',
      places.map((place) => [place]),
    );
    expect(run.rows.flat()).toEqual([
      'Paris, France',
      'Zürich, ZH, Switzerland',
      'London, Canada',
      'New York City, NY, United States',
      'St. Louis, MO, United States',
      null,
      null,
    ]);
  });

  it('finds the country on either side of the antimeridian, and none at sea', async () => {
    const positions = [
      [179.9, -16.5],
      [-179.95, -16.5],
      [-30, 30],
    ];
    const run = await play('x double, y double', '#geo:reversegeocode(x, y) select countryCode', positions);
    expect(run.rows.flat()).toEqual(['FJ', 'FJ', 'N/A']);
  });
});

describe('through a service', () => {
  // In a thread of its own, since a query blocks this one while it waits.
  const SERVICE = `
    let requests = 0;
    const server = require('node:http').createServer((request, response) => {
      const { pathname, searchParams } = new URL(request.url, 'http://localhost');
      const { q, lat, lon, key } = Object.fromEntries(searchParams);
      const address = { house_number: '7', road: 'Mill Lane', country_code: 'gb' };
      const place = { lat: '52.5', lon: '0.25', display_name: [q ?? lat + ' ' + lon, key, ++requests].join('|'), address };
      response.statusCode = q === 'busy' ? 429 : 200;
      response.end(JSON.stringify(pathname === '/geo/reverse' ? place : q === 'nowhere' ? [] : [place]));
    });
    server.listen(0, '127.0.0.1', () => require('node:worker_threads').parentPort.postMessage(server.address().port));`;
  let service;
  let url;
  beforeAll(async () => {
    service = new Worker(SERVICE, { eval: true });
    url = `http://127.0.0.1:${await once(service, 'message')}/geo/?key=secret`;
  });
  afterAll(() => service.terminate());

  it('asks once for each address, and goes on after a refusal', async () => {
    const run = await openQuery('p string', `#geo:geocode(p, '${url}') select latitude, longitude, address`);
    for (const place of ['7 A&B #1', 'busy', 'nowhere', '7 A&B #1']) run.send([place]);
    const found = [52.5, 0.25, '7 A&B #1|secret|1'];
    expect(run.rows).toEqual([found, [null, null, null], found]);
    expect(run.errors).toEqual([expect.stringMatching(/127\.0\.0\.1:\d+ answered with status 429$/)]);
  });

  it('takes the service from the environment', async () => {
    vi.stubEnv('MILLRACE_GEOCODER', url);
    const query = '#geo:reversegeocode(x, y) select streetNumber, route, countryCode, postalCode, formattedAddress';
    const run = await play('x double, y double', query, [[0.25, 52.5]]);
    expect(run.rows).toEqual([['7', 'Mill Lane', 'GB', 'N/A', expect.stringContaining('52.5 0.25|secret')]]);
  });

  it('refuses what is no URL', async () => {
    await expect(openQuery('p string', "#geo:geocode(p, 'maps')")).rejects.toThrow('must be an http or https URL');
  });
});

describe('IP addresses', () => {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-geo-'));
  const file = join(folder, 'city.mmdb');
  const location = { latitude: 55.6, longitude: 13.25 };
  writeFileSync(
    file,
    mmdbOf([192, 0, 2], { city: { names: { en: 'Malmö' } }, country: { names: { en: 'Sweden' } }, location }),
  );
  afterAll(() => rmSync(folder, { recursive: true }));

  it('reads the file that the query or the environment names', async () => {
    vi.stubEnv('MILLRACE_GEOIP', file);
    const query = `#geo:geocoordinate(ip, '${file}') select latitude, longitude, geo:findCityFromIP(ip) as a, geo:findCountryFromIP(ip) as b`;
    const run = await play('ip string', query, [
      ['192.0.2.9'],
      ['::ffff:192.0.2.1'],
      ['192.0.3.9'],
      ['c000:200::1'],
      ['192'],
    ]);
    const [known, unknown] = [
      [55.6, 13.25, 'Malmö', 'Sweden'],
      [null, null, null, null],
    ];
    expect(run.rows).toEqual([known, known, unknown, unknown]);
    expect(run.errors).toEqual([expect.stringContaining('must be an IP address')]);
  });

  it('says what is wrong with the file', async () => {
    vi.stubEnv('MILLRACE_GEOIP', '');
    writeFileSync(join(folder, 'other'), 'ip,city\n');
    const city = (more) => evaluate(`geo:findCityFromIP(ip${more})`, { ip: '192.0.2.1' });
    await expect(city('')).rejects.toThrow('MILLRACE_GEOIP');
    await expect(city(`, '${folder}/absent'`)).rejects.toThrow('names no file');
    await expect(city(`, '${folder}/other'`)).rejects.toThrow('is not a MaxMind DB');
  });
});
