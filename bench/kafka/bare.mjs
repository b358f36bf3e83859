// The client alone: parses each record, writes it again, and commits once the broker has the copies.
import { Consumer, Producer } from '@platformatic/kafka';

const MOST_AT_ONCE = 10_000;
const [address, from, to] = process.argv.slice(2);
const client = { clientId: 'bare', bootstrapBrokers: [address] };
const producer = new Producer(client);
const consumer = new Consumer({ ...client, groupId: from, maxWaitTime: 300, maxBytes: 1 << 20 });

let [batch, last, sending, committed] = [[], undefined, false, 0];

async function sendAll() {
  while (batch.length > 0) {
    const [messages, upTo] = [batch, last];
    batch = [];
    stream.resume();
    await producer.send({ messages, acks: -1 });
    if (performance.now() - committed < 1000) continue;
    committed = performance.now();
    upTo.commit();
  }
  sending = false;
}

const stream = await consumer.consume({ topics: [from], mode: 'earliest', autocommit: false });
stream.on('data', (message) => {
  const { symbol, price, volume, sent } = JSON.parse(message.value).event;
  batch.push({ topic: to, value: Buffer.from(JSON.stringify({ event: { symbol, price, volume, sent } })) });
  last = message;
  if (!sending) setImmediate(sendAll);
  sending = true;
  if (batch.length >= MOST_AT_ONCE) stream.pause();
});
