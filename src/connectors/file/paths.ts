import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { ValueError } from '../../sdk/index.js';

/** A path, with or without `file:` before it. Siddhi's apps write those with no escapes, so none is undone. */
export function pathOf(uri: string): string {
  const scheme = /^(?!file:)([a-z][a-z\d+]+):\/\//i.exec(uri)?.[1];
  if (scheme) throw new ValueError(`only local files are supported, not ${scheme}:`);
  return resolve(uri.replace(/^file:(\/+(?=[a-z]:))?/i, ''));
}

/** An attribute's text as one part of a name, which cannot lead to another folder. */
export function safeName(text: string): string {
  if (text === '') throw new ValueError('an empty text cannot be part of a path');
  return text.replace(
    /[%/\\:{\p{Cc}]|^\./gu,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );
}

/** The path, or else the first of `path-1`, `path-2` and so on that is free. */
export function freePath(path: string): string {
  let free = path;
  for (let count = 1; existsSync(free); count++) free = `${path}-${count}`;
  return free;
}

export function codeOf(error: unknown): string {
  return String(Reflect.get(Object(error), 'code'));
}
