import type { Span } from '../api.js';

export function wordBefore(text: string, offset: number, letter: RegExp): Span {
  let start = offset;
  while (start > 0 && letter.test(text.charAt(start - 1))) start--;
  return { start, end: offset };
}
