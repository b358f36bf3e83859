/** What pasting from a page or a chat has done to a text that does not parse. A parser's own message would not say. */
export function pastingHint(text: string): string | undefined {
  if (/^\s*```/.test(text)) return 'Remove the Markdown fence around the text.';
  if (/(?::|^ *-?)\u00a0/m.test(text)) return 'There is a no-break space (U+00A0). Type a plain space in its place.';
  return undefined;
}
