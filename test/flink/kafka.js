// Plays the part of flink/millrace/KafkaEnds.java and Gatherer.java.

/** The parcel of some values that arrived together. */
export function parcelOf(time, values) {
  const head = Buffer.alloc(8);
  head.writeDoubleBE(time);
  const messages = values.map((value) => {
    const message = Buffer.alloc(8 + Buffer.byteLength(value));
    message.writeInt32BE(message.write(value, 4));
    return message;
  });
  return Buffer.concat([head, ...messages]);
}

/** What a sink would send. */
export function messagesIn(bytes) {
  let at = 0;
  const number = () => {
    at += 4;
    return bytes.readInt32BE(at - 4);
  };
  const text = () => {
    const length = number();
    if (length < 0) return null;
    at += length;
    return bytes.toString('utf8', at - length, at);
  };
  const messages = [];
  while (at < bytes.length) {
    const end = number() + at;
    messages.push({ partition: number(), topic: text(), key: text(), value: text() });
    if (at !== end) throw new Error('A message is not as long as it says');
  }
  return messages;
}
