import { messageOf, type Outgoing, type SinkContext, UnavailableError } from '../../sdk/index.js';
import type { Connection } from './connection.js';
import { publicationOf, type SinkOptions } from './options.js';

/** A broker holds each message of QoS 2 until it is released, and by default Mosquitto holds no more than this. */
const MOST_HELD = 20;

export async function publish(
  ctx: SinkContext<SinkOptions, Connection>,
  messages: readonly Outgoing<SinkOptions>[],
): Promise<void> {
  const { state: connection } = ctx;
  const sent: Promise<void>[] = [];
  const finish = () =>
    connection.unlessLost(
      Promise.all(sent.splice(0)).catch((error) => {
        throw new UnavailableError(messageOf(error));
      }),
    );
  for (const message of messages) {
    let publication: ReturnType<typeof publicationOf>;
    try {
      publication = publicationOf(message.options);
    } catch (error) {
      ctx.reject(message, error);
      continue;
    }
    const { topic, ...flags } = publication;
    if (flags.qos === 2 && sent.length >= MOST_HELD) await finish();
    sent.push(
      connection.client
        .publishAsync(topic, Buffer.from(message.payload as string), flags)
        .then(() => ctx.accept(message)),
    );
  }
  await finish();
}
