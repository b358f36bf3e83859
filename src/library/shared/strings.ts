/** Java's `trim`: it strips control characters and spaces, but no Unicode blank such as the no-break space. */
export function javaTrim(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && text.charCodeAt(start) <= 0x20) start++;
  while (end > start && text.charCodeAt(end - 1) <= 0x20) end--;
  return text.slice(start, end);
}

/** Maps the characters that differ only in case to one of them. One character stays one, so "ß" is not "ss". */
export function foldCase(code: number): number {
  if (code < 0x80) return code >= 0x41 && code <= 0x5a ? code + 0x20 : code;
  const character = String.fromCodePoint(code);
  const upper = character.toUpperCase();
  return (upper.length === character.length ? upper : character).toLowerCase().codePointAt(0) ?? code;
}

/** Java's `compareToIgnoreCase`. */
export function compareIgnoringCase(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let at = 0; at < shared; at++) {
    const difference = foldCase(a.charCodeAt(at)) - foldCase(b.charCodeAt(at));
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}
