// Messages in the layouts that flink/millrace/KafkaEnds.java writes and reads.
import { TOPIC_NAME } from '../../connectors/kafka/options.js';
import type { Config } from '../../engine/connections/configure.js';
import { encoderFor } from '../../engine/connections/encoding.js';
import { describeValue, type Message, type NamedRow, type Payload, type Sink } from '../../sdk/index.js';

/** Kafka's client would fail the whole job on a larger message, again after each restart. */
const LARGEST_MESSAGE = 1_048_000;
/** A message's length and partition, and the lengths of its topic, key and value. */
const OVERHEAD = 20;

/** When the messages of a parcel arrived. It is later for each parcel of one task, and is the watermark after it. */
export function arrivalOf(parcel: Buffer): number {
  return parcel.readDoubleBE();
}

export function* messagesIn(parcel: Buffer): Generator<Message> {
  for (let at = 8; at < parcel.length; ) {
    const valueEnd = at + 4 + parcel.readInt32BE(at);
    const payload = parcel.subarray(at + 4, valueEnd);
    at = valueEnd + 4 + parcel.readInt32BE(valueEnd);
    yield at > valueEnd + 4
      ? { payload, properties: JSON.parse(parcel.toString('utf8', valueEnd + 4, at)) }
      : { payload };
  }
}

/** Maps an event, or throws. A parcel for the sink is any number of whole messages. */
export function kafkaEncoder(config: Config<Sink>): (event: NamedRow) => Buffer {
  const { payloadOf, optionsOf } = encoderFor(config);
  return (event) => {
    const { topic = '', key, 'partition.no': partition } = optionsOf(event) as Record<string, string | undefined>;
    const value = payloadOf(event) as Payload;
    const size = OVERHEAD + topic.length + Buffer.byteLength(key ?? '') + Buffer.byteLength(value);
    if (!TOPIC_NAME.test(topic)) throw new Error(`${describeValue(topic)} cannot be the name of a topic`);
    if (!/^\d{1,9}$/.test(partition ?? '0')) throw new Error(`${topic} has no partition ${describeValue(partition)}`);
    if (size > LARGEST_MESSAGE) throw new Error(`the message has ${size} bytes, and Kafka takes ${LARGEST_MESSAGE}`);
    const message = Buffer.allocUnsafe(size);
    const start = message.writeInt32BE(Number(partition ?? -1), message.writeInt32BE(size - 4));
    put(message, value, put(message, key, put(message, topic, start)));
    return message;
  };
}

/** Gives the place after the part. */
function put(message: Buffer, part: Payload | undefined, at: number): number {
  if (part instanceof Uint8Array) message.set(part, at + 4);
  const length = typeof part === 'string' ? message.write(part, at + 4) : (part?.length ?? -1);
  return message.writeInt32BE(length, at) + Math.max(length, 0);
}
