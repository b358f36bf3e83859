/*
 * Saved state lies in the shard that these gave for its key, so they are part of the format of a savepoint.
 */

/** Adds one part of a key to a hash. Parts are primitives, as `keyOf` gives them. */
export function hashPart(hash: number, part: unknown): number {
  if (typeof part === 'number' && (part | 0) === part) return Math.imul(hash ^ part, 0x9e3779b1);
  const text = typeof part === 'string' ? part : String(part);
  let mixed = hash;
  for (let at = 0; at < text.length; at++) mixed = Math.imul(mixed ^ text.charCodeAt(at), 0x01000193);
  return mixed;
}

export function shardOfHash(hash: number, shards: number): number {
  const spread = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return ((spread ^ (spread >>> 13)) >>> 1) % shards;
}
