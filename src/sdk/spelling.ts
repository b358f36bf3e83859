import { distance } from 'fastest-levenshtein';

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
