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

/** Indexes the names in a file, so that a wide one is not searched once for each column. */
export function nameMatcher(names: readonly string[]): (wanted: string) => number[] {
  const indexes: Map<string, number[]>[] = [];
  return (wanted) => {
    for (const [level, spell] of SPELLINGS.entries()) {
      indexes[level] ??= positionsOf(names.map(spell));
      const found = indexes[level].get(spell(wanted));
      if (found) return found;
    }
    return [];
  };
}

function positionsOf(names: readonly string[]): Map<string, number[]> {
  const positions = new Map<string, number[]>();
  for (const [index, name] of names.entries()) {
    if (!positions.get(name)?.push(index)) positions.set(name, [index]);
  }
  return positions;
}

/** The positions of the names in a file that fit a wanted name best. */
export function matchName(wanted: string, names: readonly string[]): number[] {
  return nameMatcher(names)(wanted);
}

/** As `matchName` for each wanted name. A name that is exactly one of them is never a loose match for another. */
export function matchNames(wanted: readonly string[], names: readonly string[]): number[][] {
  const exact = new Set(wanted);
  const match = nameMatcher(names);
  return wanted.map((name) => match(name).filter((index) => names[index] === name || !exact.has(names[index] ?? '')));
}
