import { distance } from 'fastest-levenshtein';

const MAX_LISTED = 20;

/** The known name that `word` is most likely a misspelling of. */
export function closest(word: string, known: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  let best: string | undefined;
  let fewest = Math.min(3, Math.floor(typed.length / 3)) + 1;
  for (const name of known) {
    if (name === word || Math.abs(name.length - typed.length) >= fewest) continue;
    const edits = editsBetween(typed, name.toLowerCase());
    if (edits < fewest) [best, fewest] = [name, edits];
  }
  return best;
}

/** Two swapped letters are one slip of the hand, though Levenshtein counts two. */
function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && [...a].sort().join('') === [...b].sort().join('') ? 1 : edits;
}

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
