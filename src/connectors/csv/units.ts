// The row of units that instruments and people put under a header.
import { PLACEHOLDER } from '../values/infer-cells.js';

export const UNITS = ['skip', 'keep', 'reject'] as const;
export const UNITS_PROBLEM =
  'this row looks like the units of the columns. Choose with --input-option units=skip or --input-option units=keep';

/** Stands under a column that has no unit. */
const NO_UNIT = /^(?:[-–—]+|\[-?\]|\(-?\))?$/;
const PREFIXED = '[pnuµμmcdhkgt]?(?:[gmslavwjnkb]|hz|wh|ah|va|pa|bar|mol|ohm|Ω|cal|ib|bit|bps)';
const NAMED =
  '%|‰|\\p{Sc}|usd|eur|gbp|chf|jpy|cny|(?:[°º]|deg) ?[cfk]?|[cfhdt]|rad|ppm|ppb|rpm|psi|mph|kph|db|ha|in|ft|mi|lbs?|oz|gal|' +
  'pcs|count|percent|(?:sec|second|min|minute|hr|hour|day|yr|year|volt|watt|unit)s?|utc';
const FACTOR = `(?:${PREFIXED}|${NAMED})(?:[²³]|\\^?-?[1-3])?`;
const DATE_PATTERN = '[ymdhs]{2,4}(?:[-/.: ][ymdhs]{2,4}){1,5}';
const UNIT = new RegExp(`^[[(]?(?:(?:1/)?${FACTOR}(?:[/·* ]${FACTOR}){0,3}|${DATE_PATTERN})[\\])]?$`, 'iu');

type Cells = readonly (string | null)[];

/** `n/a` is not newtons for each ampere. */
function isUnit(cell: string): boolean {
  return UNIT.test(cell) && !PLACEHOLDER.test(cell);
}

export function hasOnlyUnits(cells: Cells): boolean {
  return cells.every((cell) => NO_UNIT.test(cell ?? '') || isUnit(cell ?? ''));
}

/** Of a number, a date or a time. */
export function isFigure(cell: string | null): boolean {
  return /^[-+−(]?[.,]?\d(?!\/\D)/.test(cell ?? '');
}

/** Each unit stands above figures. A dash that comes again among them marks a missing value, and proves nothing. */
export function isUnitsRow(cells: Cells, rowsBelow: readonly Cells[]): boolean {
  if (!hasOnlyUnits(cells)) return false;
  const headsFigures = cells.map((cell, at) => {
    const below = rowsBelow.map((row) => row[at] ?? '').filter((other) => other !== '');
    return !!cell && !below.includes(cell) && 2 * below.filter(isFigure).length > below.length;
  });
  return headsFigures.includes(true) && cells.every((cell, at) => headsFigures[at] || NO_UNIT.test(cell ?? ''));
}
