import { describeValue, ValueError } from '../../../sdk/index.js';

/** `simple` is the letters of Java's SimpleDateFormat. `java.time` is DateTimeFormatter's, and parses strictly. */
export type Dialect = 'simple' | 'java.time';

/** What the numbers in a date can stand for. */
export const NUMBER_FIELDS = [
  ...(['year', 'yearOfEra', 'weekYear', 'quarter', 'month', 'week', 'weekOfMonth', 'dayOfYear', 'day'] as const),
  ...(['weekdayInMonth', 'weekday', 'hour', 'hourFrom1', 'halfDayHour', 'halfDayHourFrom1'] as const),
  ...(['minute', 'second', 'millisecond', 'nanosecond', 'era', 'halfDay'] as const),
];
export type NumberField = (typeof NUMBER_FIELDS)[number];

export type Token =
  | { readonly kind: 'literal'; readonly text: string }
  | { readonly kind: 'number'; readonly field: NumberField; readonly width: number; readonly afterPoint: boolean }
  | { readonly kind: 'name'; readonly field: NamedField; readonly width: number }
  | { readonly kind: 'fraction' | 'zoneName' | 'zoneId'; readonly width: number }
  | { readonly kind: 'offset'; readonly width: number; readonly zero: string | undefined };

export type NamedField = 'month' | 'weekday' | 'era' | 'halfDay';

const COMMON = {
  ...({ y: 'yearOfEra', Y: 'weekYear', M: 'month', L: 'month', w: 'week', W: 'weekOfMonth', D: 'dayOfYear' } as const),
  ...({ d: 'day', F: 'weekdayInMonth', H: 'hour', k: 'hourFrom1', K: 'halfDayHour', h: 'halfDayHourFrom1' } as const),
  ...({ m: 'minute', s: 'second' } as const),
};
const NUMBER_LETTERS: Readonly<Record<Dialect, Readonly<Record<string, NumberField>>>> = {
  simple: { ...COMMON, u: 'weekday', S: 'millisecond' },
  'java.time': { ...COMMON, u: 'year', Q: 'quarter', q: 'quarter', n: 'nanosecond' },
};
const NAME_LETTERS: Readonly<Record<string, NamedField>> = { E: 'weekday', G: 'era', a: 'halfDay' };

const PART = /([a-zA-Z])\1*|''|'((?:[^']|'')+)'|[^a-zA-Z']+|'/g;
const LONGEST_PATTERN = 1000;

export function tokensOf(pattern: string, dialect: Dialect): Token[] {
  const fail = (problem: string): never => {
    throw new ValueError(`${describeValue(pattern)} is not a valid date pattern: ${problem}`);
  };
  if (pattern.length > LONGEST_PATTERN) fail(`it is longer than ${LONGEST_PATTERN} characters`);
  return Array.from(pattern.matchAll(PART), ({ 0: part, 1: letter, 2: quoted, index }): Token => {
    if (part === "'") fail('a quote is not closed');
    if (letter === undefined) return { kind: 'literal', text: (quoted ?? part).replaceAll("''", "'") };
    const afterPoint = /[.,]'?$/.test(pattern.slice(0, index));
    return (
      fieldToken(letter, part.length, afterPoint, dialect) ??
      fail(`"${part}" stands for nothing; put text in quotes, as in '${part}'`)
    );
  });
}

function fieldToken(letter: string, width: number, afterPoint: boolean, dialect: Dialect): Token | undefined {
  const number = NUMBER_LETTERS[dialect][letter];
  const name = number === 'month' && width >= 3 ? number : NAME_LETTERS[letter];
  if (name) return { kind: 'name', field: name, width };
  if (number) return { kind: 'number', field: number, width, afterPoint };
  if (letter === 'z') return { kind: 'zoneName', width };
  if (letter === 'X' && width <= 3) return { kind: 'offset', width, zero: 'Z' };
  if (letter === 'Z' && (dialect === 'simple' || width <= 3)) return { kind: 'offset', width: 2, zero: undefined };
  if (dialect === 'simple') return undefined;
  if (letter === 'S' && width <= 9) return { kind: 'fraction', width };
  if (letter === 'V' && width === 2) return { kind: 'zoneId', width };
  if (!/[XxZ]/.test(letter) || width > 5 || (letter === 'Z' && width === 4)) return undefined;
  return { kind: 'offset', width: width > 3 ? width - 2 : width, zero: letter === 'x' ? undefined : 'Z' };
}
