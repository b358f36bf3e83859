import { closest } from '../sdk/spelling.js';

const MAX_LISTED = 20;

export function didYouMean(word: string, known: Iterable<string>): string | undefined {
  const guess = closest(word, known);
  return guess === undefined ? undefined : `Did you mean "${guess}"?`;
}

/** A guess if there is a good one, and otherwise the choices after `lead`, such as `Its attributes are`. */
export function guessOrList(word: string, known: readonly string[], lead: string): string | undefined {
  return didYouMean(word, known) ?? (known.length > 0 ? `${lead} ${listed(known)}.` : undefined);
}

export function listed(names: readonly string[]): string {
  const shown = names.slice(0, MAX_LISTED).join(', ');
  return names.length > MAX_LISTED ? `${shown} and ${names.length - MAX_LISTED} more` : shown;
}

/** `an int`, `a stream`. */
export function withArticle(noun: string): string {
  return `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun}`;
}
