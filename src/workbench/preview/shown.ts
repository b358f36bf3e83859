// Records as the browser gets them.
import { comparePictures, type Picture } from '../../pipeline/picture.js';
import { isPlainObject, plainText, toJson } from '../../sdk/index.js';
import { shortened } from '../../sdk/shortened.js';
import type { FieldChange, Json } from '../api.js';

const LONGEST_TEXT = 1000;
/** In values. */
const LARGEST_RECORD = 500;

/** A record as it is shown, and as it is compared. It is made only if there is room for it. */
export type Look = () => { readonly value: Json; readonly picture: Picture };

export const clipped = (text: string): string => shortened(text, LONGEST_TEXT);

/** A copy. What is too large ends in "…". */
export function shown(root: unknown): Json {
  let left = LARGEST_RECORD;
  function members<T>(all: Iterable<T>, show: (member: T) => [string, Json]): [string, Json][] {
    const kept: [string, Json][] = [];
    for (const member of all) {
      if (left-- <= 0) return [...kept, ['…', '…']];
      kept.push(show(member));
    }
    return kept;
  }
  function copy(value: unknown): Json {
    if (value === null || value === undefined) return null;
    if (typeof value === 'boolean' || Number.isFinite(value)) return value as boolean | number;
    if (Array.isArray(value) || value instanceof Set)
      return members(value, (each) => ['', copy(each)]).map(([, each]) => each);
    const entries = value instanceof Map ? value : isPlainObject(value) ? Object.entries(value) : undefined;
    if (entries) return Object.fromEntries(members(entries, ([key, each]) => [clipped(plainText(key)), copy(each)]));
    return clipped(plainText(value));
  }
  return copy(root);
}

export function lookAtEvent(event: object): Look {
  return () => {
    const value = shown(event);
    return { value, picture: new Map(Object.entries(value ?? {}).map(([name, each]) => [name, toJson(each)])) };
  };
}

export function changesBetween(before: Picture, after: Picture): FieldChange[] {
  return comparePictures(before, after)
    .flatMap(({ path, change, old, now }) =>
      change ? { path, change, before: old && clipped(old), after: now && clipped(now) } : [],
    )
    .slice(0, LARGEST_RECORD);
}
