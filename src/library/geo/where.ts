import { ArgumentError, type CallSite } from '../../sdk/index.js';
import { cached } from '../shared/cache.js';
import { prepared } from '../shared/prepared.js';
import { parsePlace } from './geojson.js';
import { type Circle, type Part, type Place, Shape } from './shape.js';

const recentPlace = cached(parsePlace);

/** How to read the geometry for a parameter. A constant is read and indexed once. */
export function placeReader(site: CallSite, parameter: string): (text: string) => Place {
  if (parameter in site.constants) return prepared(site, parameter, parsePlace);
  // A fence from a table may be too long for the cache, and is mostly the one before.
  let last: { text: string; place: Place } | undefined;
  return (text) => {
    if (last?.text !== text) last = { text, place: recentPlace(text) };
    return last.place;
  };
}

export function metres(value: number, parameter: string): number {
  if (value >= 0) return value;
  throw new ArgumentError(parameter, `must be 0 or more metres, got ${value}`);
}

/** Refuses a bad constant when the query is compiled. */
export function checkMetres({ constants }: CallSite, parameter: string): void {
  if (typeof constants[parameter] === 'number') metres(constants[parameter], parameter);
}

export type SavedPlace = Circle | { readonly parts: readonly Part[] };

export function savePlace(place: Place): SavedPlace {
  return place instanceof Shape ? { parts: place.parts } : place;
}

export function loadPlace(saved: SavedPlace): Place {
  return 'parts' in saved ? new Shape(saved.parts) : saved;
}
