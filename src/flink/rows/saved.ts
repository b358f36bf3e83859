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

/** A state that others can be added to. */
export function savePiece(layout: string, state: object): Uint8Array {
  const bytes = saveShard(layout, state);
  const length = Buffer.allocUnsafe(4);
  length.writeUInt32BE(bytes.length);
  return Buffer.concat([length, bytes]);
}

export function loadPieces<State>(node: string, layout: string, bytes: Buffer = Buffer.alloc(0)): State[] {
  const states: State[] = [];
  for (let at = 0; at < bytes.length; ) {
    const start = at + 4;
    at = start + bytes.readUInt32BE(at);
    states.push(loadShard<State>(node, layout, bytes.subarray(start, at)) as State);
  }
  return states;
}
