import { HOUR } from './calendar.js';
import { isTwoDigitYear, NAMES } from './format.js';
import { type Dialect, NUMBER_FIELDS, type NumberField, type Token } from './tokens.js';
import { ABBREVIATIONS, fixedZone, readOffset, UTC, type Zone, zoneOf } from './zones.js';

/** Where each field is among a reading's values. */
export const SLOT = Object.fromEntries(NUMBER_FIELDS.map((field, slot) => [field, slot])) as Record<
  NumberField,
  number
>;

const NO_VALUES: readonly (number | undefined)[] = NUMBER_FIELDS.map(() => undefined);

/** A text, and what has been read from it so far. */
export class Reading {
  at = 0;
  readonly values = NO_VALUES.slice();
  zone: Zone | undefined = undefined;
  /** Whether the year had two digits, and so still needs its century. */
  shortYear = false;

  constructor(readonly text: string) {}
}

/** Reads one token and moves on, or gives false. */
export type Reader = (reading: Reading) => boolean;

export function readerFor(token: Token, next: Token | undefined, dialect: Dialect): Reader {
  const strict = dialect === 'java.time';
  switch (token.kind) {
    case 'literal':
      return literalReader(token.text);
    case 'number':
      return numberReader(token, next?.kind === 'number' || next?.kind === 'fraction', strict);
    case 'fraction':
      return fractionReader(token.width, token.width);
    case 'name': {
      const long = NAMES[token.field];
      const short = long.map((name) => name.slice(0, 3));
      const names = strict ? (token.width < 4 ? short : long) : [...long, ...short].map((name) => name.toLowerCase());
      const slot = SLOT[token.field];
      return (reading) => {
        if (!strict) skipBlanks(reading);
        const ahead = reading.text.slice(reading.at, reading.at + 9);
        const text = strict ? ahead : ahead.toLowerCase();
        const index = names.findIndex((name) => text.startsWith(name));
        reading.at += names[index]?.length ?? 0;
        reading.values[slot] = (index % long.length) + 1;
        return index >= 0;
      };
    }
    default:
      return zoneReader(token.kind === 'zoneId', strict);
  }
}

function literalReader(literal: string): Reader {
  const first = literal.charCodeAt(0);
  return (reading) => {
    const { text, at } = reading;
    if (literal.length === 1 ? text.charCodeAt(at) !== first : !text.startsWith(literal, at)) return false;
    reading.at += literal.length;
    return true;
  };
}

function skipBlanks(reading: Reading): void {
  while (reading.text.charCodeAt(reading.at) === 0x20 || reading.text.charCodeAt(reading.at) === 0x09) reading.at++;
}

/** Reads from `fewest` to `most` digits, or gives -1. */
function digits(reading: Reading, fewest: number, most: number): number {
  const { text, at: start } = reading;
  const end = Math.min(text.length, start + most);
  let value = 0;
  let at = start;
  for (; at < end; at++) {
    const digit = text.charCodeAt(at) - 0x30;
    if (digit < 0 || digit > 9) break;
    value = value * 10 + digit;
  }
  if (at - start < fewest) return -1;
  reading.at = at;
  return value;
}

const MOST_DIGITS = 18;

function numberReader(token: Token & { kind: 'number' }, adjacent: boolean, strict: boolean): Reader {
  const { field, width } = token;
  const most = adjacent || (strict && width === 2 && field !== 'dayOfYear') ? width : MOST_DIGITS;
  if (field === 'millisecond' && token.afterPoint) return fractionReader(1, most);
  const mayLackCentury = isTwoDigitYear(field, strict ? width : Math.max(width, 2));
  const slot = SLOT[field];
  return (reading) => {
    if (!strict) skipBlanks(reading);
    const start = reading.at;
    const value = digits(reading, strict ? width : 1, most);
    if (mayLackCentury) reading.shortYear = reading.at - start === 2;
    reading.values[slot] = value;
    return value >= 0;
  };
}

function fractionReader(fewest: number, most: number): Reader {
  return (reading) => {
    const start = reading.at;
    const value = digits(reading, fewest, Math.min(most, 9));
    let nanos = value;
    for (let count = reading.at - start; count < 9; count++) nanos *= 10;
    reading.values[SLOT.nanosecond] = nanos;
    if (most > 9) digits(reading, 0, most);
    return value >= 0;
  };
}

const ZONE_TEXT = /(?:GMT|UTC)?[+-]\d\d?(?::?\d\d)?(?!\d)|[a-z]+(?:\/[\w+-]+)+|(?:[a-z]+ ){1,4}Time\b|[a-z]+/iy;

/** Any letter for a zone reads any way of writing one, since none can be taken for another. */
function zoneReader(isId: boolean, strict: boolean): Reader {
  return (reading) => {
    if (!strict) skipBlanks(reading);
    ZONE_TEXT.lastIndex = reading.at;
    const [name = ''] = ZONE_TEXT.exec(reading.text) ?? [];
    reading.zone = name.includes('/') || (isId && name) ? zoneOf(name) : zoneNamed(name);
    if (reading.zone) reading.at += name.length;
    return reading.zone !== undefined;
  };
}

/** The long names that parsing knows, less their last word. */
const LONG_NAMES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    'COORDINATED UNIVERSAL': 'UTC',
    'GREENWICH MEAN': 'GMT',
    'BRITISH SUMMER': 'BST',
    'INDIA STANDARD': 'IST',
    'JAPAN STANDARD': 'JST',
    'CENTRAL EUROPEAN STANDARD': 'CET',
    'CENTRAL EUROPEAN SUMMER': 'CEST',
    ...Object.fromEntries(
      ['EASTERN', 'CENTRAL', 'MOUNTAIN', 'PACIFIC'].flatMap((region) => [
        [`${region} STANDARD`, `${region[0]}ST`],
        [`${region} DAYLIGHT`, `${region[0]}DT`],
      ]),
    ),
  }),
);

function zoneNamed(name: string): Zone | undefined {
  const upper = name.toUpperCase();
  if (upper === 'Z') return UTC;
  const offset = readOffset(upper);
  if (offset !== undefined) return fixedZone(offset, name);
  const hours = ABBREVIATIONS.get(LONG_NAMES.get(upper.replace(/ TIME$/, '')) ?? upper);
  return hours === undefined ? undefined : fixedZone(hours * HOUR, name);
}
