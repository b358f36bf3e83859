import { deserialize, serialize } from 'node:v8';
import type { SourceDelivery } from '../../engine/connections/api.js';
import { pack, unpack } from '../../runtime/state/packing.js';

const LENGTH_BYTES = 4;

/** A length, and then the delivery in V8's encoding. This is also the copy that frees a source to reuse its buffers. */
export function encodeDelivery(delivery: SourceDelivery): Uint8Array[] {
  // Only an event that needs no mapping can hold a value, such as a decimal, that must be packed.
  const isPacked = delivery.messages.some(({ payload }) => typeof payload !== 'string' && !ArrayBuffer.isView(payload));
  const bytes = serialize([isPacked, isPacked ? pack(delivery) : delivery]);
  const length = Buffer.allocUnsafe(LENGTH_BYTES);
  length.writeUInt32BE(bytes.length);
  return [length, bytes];
}

export function* decodeDeliveries(body: Uint8Array): Generator<SourceDelivery> {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  for (let end = 0; end < bytes.length; ) {
    const start = end + LENGTH_BYTES;
    end = start + bytes.readUInt32BE(end);
    const [isPacked, delivery] = deserialize(bytes.subarray(start, end));
    yield isPacked ? unpack(delivery) : delivery;
  }
}
