const MOST_ENTRIES = 256;
const LONGEST_KEY = 10_000;

/** Remembers what `make` gave for recent texts. Texts that come from data cannot make it grow without end. */
export function cached<T>(make: (text: string) => T, most = MOST_ENTRIES): (text: string) => T {
  const made = new Map<string, T>();
  return (text) => {
    const known = made.get(text);
    if (known !== undefined) return known;
    const value = make(text);
    if (made.size >= most) made.clear();
    if (text.length <= LONGEST_KEY) made.set(text, value);
    return value;
  };
}
