import { foldCase } from '../strings.js';

type Range = readonly [first: number, last: number];

/** Code points, as ranges that are in order and do not touch. */
export type CharSet = readonly Range[];

const LAST_CODE_POINT = 0x10ffff;
const LAST_CASED = 0x1e943;

export const ANY: CharSet = [[0, LAST_CODE_POINT]];

export function single(code: number): CharSet {
  return [[code, code]];
}

/** Reads characters and ranges, such as `a-z_`. */
export function charSet(members: string): CharSet {
  const ranges = Array.from(members.matchAll(/(.)(?:-(.))?/gs), ([, first = '', last = first]): CharSet => {
    return [[first.charCodeAt(0), last.charCodeAt(0)]];
  });
  return union(ranges);
}

export function union(sets: readonly CharSet[]): CharSet {
  const merged: [number, number][] = [];
  for (const [first, last] of sets.flat().sort((a, b) => a[0] - b[0])) {
    const previous = merged.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else merged.push([first, last]);
  }
  return merged;
}

export function complement(set: CharSet): CharSet {
  const gaps: Range[] = [];
  let next = 0;
  for (const [first, last] of set) {
    if (first > next) gaps.push([next, first - 1]);
    next = last + 1;
  }
  return next > LAST_CODE_POINT ? gaps : [...gaps, [next, LAST_CODE_POINT]];
}

export function intersection(a: CharSet, b: CharSet): CharSet {
  return complement(union([complement(a), complement(b)]));
}

export function contains(set: CharSet, code: number): boolean {
  let low = 0;
  let high = set.length - 1;
  while (low <= high) {
    const middle = (low + high) >> 1;
    const range = set[middle] as Range;
    if (code < range[0]) high = middle - 1;
    else if (code > range[1]) low = middle + 1;
    else return true;
  }
  return false;
}

const unicodeSets = new Map<string, CharSet>();

/** The members of a JavaScript character class, such as `\p{Lu}\p{Lt}`, which is how we reach Unicode's tables. */
export function unicodeSet(members: string): CharSet {
  const known = unicodeSets.get(members);
  if (known) return known;
  const runs = new RegExp(`[${members}]+`, 'gu');
  const found: CharSet[] = [];
  const codes = new Array<number>(0x400);
  // A block holds only high or only low surrogates, so none of them pair up.
  for (let start = 0; start <= LAST_CODE_POINT; start += codes.length) {
    for (let offset = 0; offset < codes.length; offset++) codes[offset] = start + offset;
    const width = start > 0xffff ? 2 : 1;
    for (const { 0: run, index } of String.fromCodePoint(...codes).matchAll(runs)) {
      found.push([[start + index / width, start + (index + run.length) / width - 1]]);
    }
  }
  const set = union(found);
  unicodeSets.set(members, set);
  return set;
}

const caseFamilies = new Map<number, number[][]>();

/** The characters up to `last` that differ from another only in case, each with those others. */
function familiesUpTo(last: number): number[][] {
  const known = caseFamilies.get(last);
  if (known) return known;
  const byFold = new Map<number, number[]>();
  for (let code = 0; code <= last; code++) {
    const fold = foldCase(code);
    if (fold !== code) byFold.set(fold, [...(byFold.get(fold) ?? [fold]), code]);
  }
  const families = [...byFold.values()];
  caseFamilies.set(last, families);
  return families;
}

/** Adds the other cases of each member: of ASCII letters only, unless `unicode` is set. */
export function withOtherCases(set: CharSet, unicode: boolean): CharSet {
  const touched = familiesUpTo(unicode ? LAST_CASED : 0x7f).filter((family) =>
    family.some((code) => contains(set, code)),
  );
  return union([set, ...touched.flat().map(single)]);
}
