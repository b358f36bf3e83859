import { ArgumentError, type CallSite, describeValue } from '../../sdk/index.js';

/** For a parameter that takes null only in order to refuse it. */
export function given<T>(value: T | null, parameter: string): T {
  if (value === null) throw new ArgumentError(parameter, 'is null');
  return value;
}

export function inRange(value: number | null, parameter: string, least: number, greatest: number): number {
  if (value !== null && value >= least && value <= greatest) return value;
  const wanted = greatest < least ? 'has nothing to point at' : `must be from ${least} to ${greatest}`;
  throw new ArgumentError(parameter, `${wanted}, got ${value}`);
}

/** The constant word for a parameter, written in any case, if the call has one. */
export function wordFor<Word extends string>(
  site: CallSite,
  parameter: string,
  words: readonly Word[],
): Word | undefined {
  const written = site.constants[parameter];
  const word = words.find((each) => each === String(written).toUpperCase());
  if (word !== undefined || written === undefined) return word;
  throw new ArgumentError(parameter, `must be one of ${words.join(', ')}, not ${describeValue(written)}`);
}
