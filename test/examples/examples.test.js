import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { jsonLines, millrace } from '../cli/millrace.js';

const HOUR = 3_600_000;
const pathOf = (name) => fileURLToPath(new URL(`../../examples/${name}`, import.meta.url));
const textOf = (name) => readFileSync(pathOf(name), 'utf8');
const linesOf = (name) => textOf(name).trim().split('\n').slice(1);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Runs the command that an example's README gives. */
async function runExample(name) {
  const [, commandLine] = /^npx millrace (.*)$/m.exec(textOf(`${name}/README.md`));
  const { code, stdout, stderr } = await millrace(pathOf(name), commandLine);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return jsonLines(stdout);
}

const flights = linesOf('flights/flights.csv').map((line) => {
  const [date, delay, distance, origin] = line.split(',');
  return { date, origin, time: Date.parse(`${date} UTC`), delay: Number(delay), miles: Number(distance) };
});

test('flights equals a recount', async () => {
  const expected = flights.flatMap(({ date, origin, time }, index) => {
    const recent = [];
    for (let at = index; at >= 0 && flights[at].time > time - 6 * HOUR; at--) {
      if (flights[at].origin === origin) recent.push(flights[at]);
    }
    const delays = recent.map(({ delay }) => delay).sort((a, b) => a - b);
    const medianDelay = (delays[(delays.length - 1) >> 1] + delays[delays.length >> 1]) / 2;
    const km = sum(recent.map(({ miles }) => Math.round(miles * 1.609344)));
    return recent.length >= 8 && medianDelay >= 30 ? [{ date, origin, flights: recent.length, medianDelay, km }] : [];
  });
  expect(expected).toHaveLength(16);
  expect(await runExample('flights')).toEqual(expected);
});

test('flights-by-state equals a recount', async () => {
  const stateOf = new Map(
    linesOf('flights-by-state/airports.csv').map((line) => [line.slice(0, 3), line.split(',').at(-4)]),
  );
  const expected = [0, 1, 2].flatMap((period) => {
    const within = flights.filter(({ time }) => Math.floor((time - flights[0].time) / (30 * 24 * HOUR)) === period);
    return [...new Set(stateOf.values())]
      .map((state) => {
        const delays = within.filter(({ origin }) => stateOf.get(origin) === state).map(({ delay }) => delay);
        return { state, flights: delays.length, meanDelay: sum(delays) / delays.length };
      })
      .filter((row) => row.flights >= 100)
      .sort((a, b) => b.meanDelay - a.meanDelay)
      .slice(0, 3);
  });
  expect(expected).toHaveLength(9);
  expect(await runExample('flights-by-state')).toEqual(expected);
});

test('card-fraud', async () => {
  expect(await runExample('card-fraud')).toEqual([
    { card: 'card-1', probedIn: 'US', spentIn: 'SG', amount: 949 },
    { card: 'card-5', probedIn: 'JP', spentIn: 'AU', amount: 500 },
  ]);
});

test('loan-scoring', async () => {
  expect(await runExample('loan-scoring')).toEqual([
    { id: 'A-2', points: 560, reason: 'high debt' },
    { id: 'A-4', points: 590, reason: 'housing' },
  ]);
});

test('silent-sensor', async () => {
  expect(await runExample('silent-sensor')).toEqual([
    { sensor: 'freezer', lastHeard: '2026-03-02 12:03:20', celsius: -17.4 },
    { sensor: 'roof', lastHeard: '2026-03-02 12:06:40', celsius: 6.2 },
  ]);
});

test('count-matches', async () => {
  expect(await runExample('count-matches')).toEqual([
    { symbol: 'IBM', buys: 2, sales: 1, move: 0.25 },
    { symbol: 'IBM', buys: 1, sales: 2, move: -0.75 },
    { symbol: 'DELL', buys: 1, sales: 2, move: -0.25 },
    { symbol: 'IBM', buys: 0, sales: 3, move: -1.25 },
  ]);
});

test('marine-reserve', async () => {
  expect((await runExample('marine-reserve')).map(({ vessel, news }) => `${vessel} ${news}`)).toEqual([
    'trawler entered the reserve',
    'trawler stopped',
    'patrol entered the reserve',
    'patrol met trawler',
    'trawler left the reserve',
  ]);
});

test('deal-news', async () => {
  expect(await runExample('deal-news')).toEqual([
    { buyer: 'Northmill', bought: 'bakery', price: '$40 million' },
    { buyer: 'Eastgrain', bought: 'warehouses', price: '900,000 euros' },
  ]);
});
