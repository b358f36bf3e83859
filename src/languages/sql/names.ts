/** The items that a name means. Letter case is ignored, unless some item is spelt exactly so. */
export function matchName<T>(name: string, items: readonly T[], nameOf: (item: T) => string | undefined): T[] {
  const exact = items.filter((item) => nameOf(item) === name);
  const folded = name.toLowerCase();
  return exact.length > 0 ? exact : items.filter((item) => nameOf(item)?.toLowerCase() === folded);
}
