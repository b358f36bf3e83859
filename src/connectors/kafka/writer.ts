import { setTimeout as sleep } from 'node:timers/promises';
import type { Producer, produceV11 } from '@platformatic/kafka';
import { describeValue, messageOf, type OptionsOf, type Outgoing, type SinkContext } from '../../sdk/index.js';
import { ask, causesOf, clientOptions, codeOf, connect, kafka } from './client.js';
import { type SINK_OPTIONS, type SinkSettings, TOPIC_NAME } from './options.js';

/** By default a broker takes about a megabyte at once for a partition. */
const REQUEST_BYTES = 900_000;
const RECORD_OVERHEAD = 24;
/** For how many milliseconds a topic may be unknown, as it is while it is being created. */
const CREATION_TIME = 5000;
/** The broker objects to the records themselves, so one of them may be at fault and the others not. */
const REFUSAL =
  /^(MESSAGE_TOO_LARGE|RECORD_LIST_TOO_LARGE|INVALID_RECORD|INVALID_TIMESTAMP|TOPIC_AUTHORIZATION_FAILED)$/;

type Options = OptionsOf<typeof SINK_OPTIONS>;
type Context = SinkContext<Options>;

interface Addressed {
  readonly topic: string;
  readonly partition: number;
  readonly key: Buffer | undefined;
  readonly value: Buffer;
  readonly outgoing: Outgoing<Options>;
}

/** One connection of a Kafka sink. One request is under way at a time, which keeps each partition in order. */
export class KafkaWriter {
  /** Messages with no key stay on one partition for a batch, as with Kafka's own client. */
  private batches = Math.floor(Math.random() * 1000);
  private readonly firstAsked = new Map<string, number>();

  private constructor(
    private readonly producer: Producer,
    private readonly acks: number,
  ) {}

  static async open(settings: SinkSettings): Promise<KafkaWriter> {
    const {
      acks = 'all',
      'compression.type': compression = 'none',
      'enable.idempotence': idempotent = false,
    } = settings.config;
    if (!kafka.compressionsAlgorithms[compression].available)
      throw new Error(`writing with compression.type:${compression} needs Node 22.15 or later`);
    const producer = new kafka.Producer({ ...clientOptions(settings), compression, idempotent });
    await connect(producer, []);
    return new KafkaWriter(producer, acks === 'all' ? -1 : Number(acks));
  }

  async send(ctx: Context, messages: readonly Outgoing<Options>[]): Promise<void> {
    const counts = new Map<string, number | Error>();
    let request: Addressed[] = [];
    let bytes = 0;
    this.batches++;
    for (const outgoing of messages) {
      const { topic } = outgoing.options;
      const count = counts.get(topic) ?? (await this.countPartitions(topic));
      counts.set(topic, count);
      const addressed = typeof count === 'number' ? this.address(outgoing, count) : count;
      if (addressed instanceof Error) {
        ctx.reject(outgoing, addressed);
        continue;
      }
      const size = RECORD_OVERHEAD + addressed.value.length + (addressed.key?.length ?? 0);
      if (bytes + size > REQUEST_BYTES) {
        await this.produce(ctx, request);
        request = [];
        bytes = 0;
      }
      request.push(addressed);
      bytes += size;
    }
    await this.produce(ctx, request);
  }

  close(): Promise<void> {
    return this.producer.close();
  }

  /** Gives an error if the topic cannot be written to, and throws if the cluster cannot say. */
  private async countPartitions(topic: string): Promise<number | Error> {
    if (!TOPIC_NAME.test(topic) || /^\.\.?$/.test(topic))
      return new Error(`${describeValue(topic)} cannot be the name of a topic`);
    for (;;) {
      try {
        const { topics } = await this.producer.metadata({ topics: [topic] });
        return topics.get(topic)?.partitionsCount ?? new Error(`${topic} is one of Kafka's own topics`);
      } catch (error) {
        const refusal = causesOf(error).find((cause) => /^(TOPIC_AUTH|INVALID_TOPIC)/.test(codeOf(cause)));
        if (refusal) return new Error(`${topic}: ${messageOf(refusal)}`);
        if (!messageOf(error).startsWith('Unknown topic')) await ask(Promise.reject(error));
        const since = this.firstAsked.get(topic) ?? performance.now();
        if (performance.now() - since > CREATION_TIME) return new Error(`There is no topic ${topic}`);
        this.firstAsked.set(topic, since);
        await sleep(100);
      }
    }
  }

  private address(outgoing: Outgoing<Options>, count: number): Addressed | Error {
    const { payload, options } = outgoing;
    const { topic, 'partition.no': wanted } = options;
    const key = options.key === undefined ? undefined : Buffer.from(options.key);
    const value = Buffer.from(payload as string);
    if (wanted !== undefined && !(/^\d+$/.test(wanted) && Number(wanted) < count))
      return new Error(`${topic} has no partition ${describeValue(wanted)}`);
    const partition =
      wanted === undefined
        ? (key ? kafka.compatibilityPartitioner({ topic }, key) : this.batches) % count
        : Number(wanted);
    return { topic, partition, key, value, outgoing };
  }

  /** What the broker refuses is halved until the records at fault stand alone. */
  private async produce(ctx: Context, messages: Addressed[]): Promise<void> {
    if (messages.length === 0) return;
    const failure = await this.producer.send({ messages, acks: this.acks }).then(
      () => undefined,
      (error: unknown) => error,
    );
    const causes = failure === undefined ? [] : causesOf(failure);
    const reasons = causes.filter((cause) => !(cause instanceof AggregateError));
    if (!reasons.every((reason) => REFUSAL.test(codeOf(reason)))) await ask(Promise.reject(failure));

    const failed = causes
      .flatMap((cause) =>
        cause instanceof kafka.ResponseError ? (cause.response as produceV11.ProduceResponse).responses : [],
      )
      .flatMap(({ name, partitionResponses }) =>
        partitionResponses.flatMap(({ index, errorCode }) => (errorCode ? `${name} ${index}` : [])),
      );
    const refused: Addressed[] = [];
    for (const message of messages) {
      if (failure !== undefined && (failed.length === 0 || failed.includes(`${message.topic} ${message.partition}`)))
        refused.push(message);
      else ctx.accept(message.outgoing);
    }
    if (refused.length === 1) ctx.reject((refused[0] as Addressed).outgoing, reasons[0]);
    else for (const half of [refused.splice(0, refused.length >> 1), refused]) await this.produce(ctx, half);
  }
}
