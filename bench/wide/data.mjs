// Visits to a web shop: data that has nothing in common with the trades that the nine workloads are tuned on.
import { repeatableRandom } from '../trades.mjs';

export const START = Date.UTC(2026, 0, 1);
const REGIONS = ['north', 'south', 'east', 'west', 'Île-de-France', 'centre', 'islands'];
const WORDS = 'the parcel was left at a side door, "as agreed", and nobody signed for it on Tuesday'.split(' ');

export const VISIT_TYPES = {
  ts: 'long',
  visitor: 'string',
  region: 'string',
  item: 'int',
  amount: 'double',
  tip: 'double',
  paid: 'bool',
  note: 'string',
};

export const WIDE_TYPES = Object.fromEntries(
  Array.from({ length: 60 }, (_, at) => [`field${at}`, ['long', 'double', 'string'][at % 3]]),
);

export const columnList = (types) => Object.entries(types).map((column) => column.join(' '));

/** A third of the tips are null. `visitors` and `words` set the number of keys and the length of a note. */
export function visits(count, { visitors = 1000, words = 4 } = {}) {
  const below = repeatableRandom();
  // Joined, since V8 keeps a long text that is made with + in pieces.
  const names = Array.from({ length: visitors }, (_, at) => ['visitor', at.toString(36), 'eu'].join('-'));
  const notes = Array.from({ length: 500 }, () =>
    Array.from({ length: words }, () => WORDS[below(WORDS.length)]).join(' '),
  );
  return Array.from({ length: count }, (_, at) => ({
    ts: START + at,
    visitor: names[below(visitors)],
    region: REGIONS[below(REGIONS.length)],
    item: below(5000),
    amount: (1 + below(99_999)) / 100,
    tip: below(3) === 0 ? null : (1 + below(999)) / 100,
    paid: below(10) > 0,
    note: notes[below(notes.length)],
  }));
}

/** Rows of `WIDE_TYPES`, in which this share of the cells is null. */
export function wideRows(count, nulls = 0) {
  const below = repeatableRandom();
  const cells = { long: () => below(1e6), double: () => below(1e6) / 8 + 0.1, string: () => WORDS[below(7)] };
  const cell = ([name, type]) => [name, below(100) < 100 * nulls ? null : cells[type]()];
  return Array.from({ length: count }, () => Object.fromEntries(Object.entries(WIDE_TYPES).map(cell)));
}

export function logLine({ visitor, item }) {
  return `10.0.0.${item % 256} - ${visitor} [01/Jan/2026:10:00:00 +0000] "GET /items/${item} HTTP/1.1" 200 ${item}`;
}
