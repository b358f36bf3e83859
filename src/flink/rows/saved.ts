import { deserialize, serialize } from 'node:v8';

const VERSION = 1;

/** A shard's state as Flink keeps it. `layout` says how rows are shared out and laid out, which must not change. */
export function saveShard(layout: string, state: object): Uint8Array {
  return serialize({ version: VERSION, layout, state });
}

export function loadShard<State>(node: string, layout: string, bytes: Uint8Array | undefined): State | undefined {
  if (!bytes) return undefined;
  const saved = deserialize(bytes);
  if (saved.version !== VERSION)
    throw new Error(
      `The savepoint has format version ${saved.version}, but this Millrace reads only version ${VERSION}`,
    );
  if (saved.layout !== layout)
    throw new Error(`The savepoint does not fit ${node}, which has changed from "${saved.layout}" to "${layout}"`);
  return saved.state;
}
