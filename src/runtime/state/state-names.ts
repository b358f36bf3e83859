import { crc32 } from 'node:zlib';

/** What a user is shown of a part of an app, and names it by. */
export interface StateName {
  /** Such as `query total` or `table Orders`. `discardState` takes these. */
  readonly id: string;
  /** For a partition or a query that has no name, whose `id` has a digest of this text in place of one. */
  readonly text?: string;
}

/** State is stored under a name, or else under the text with which its signature starts. */
export function stateName(key: string, signature: string): StateName {
  const [, kind, text] = /^(query|partition) (.+? .+?)(?: \(\d+\))?$/s.exec(key) ?? [];
  if (text === undefined || !signature.startsWith(text)) return { id: key };
  return { id: `${kind} ${crc32(key).toString(16).padStart(8, '0').slice(0, 6)}`, text };
}
