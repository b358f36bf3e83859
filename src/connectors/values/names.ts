/** From strict to loose: as written; in any letter case; and also without spaces, hyphens and underscores. */
const SPELLINGS: readonly ((name: string) => string)[] = [
  (name) => name,
  (name) => name.normalize().trim().toLowerCase(),
  (name) =>
    name
      .normalize()
      .toLowerCase()
      .replace(/[\s_-]/g, ''),
];

/** The positions of the names in a file that fit a wanted name best. */
export function matchName(wanted: string, names: readonly string[]): number[] {
  for (const spell of SPELLINGS) {
    const spelt = spell(wanted);
    const found = names.flatMap((name, index) => (spell(name) === spelt ? [index] : []));
    if (found.length > 0) return found;
  }
  return [];
}

/** As `matchName` for each wanted name. A name that is exactly one of them is never a loose match for another. */
export function matchNames(wanted: readonly string[], names: readonly string[]): number[][] {
  const exact = new Set(wanted);
  return wanted.map((name) =>
    matchName(name, names).filter((index) => names[index] === name || !exact.has(names[index] ?? '')),
  );
}
