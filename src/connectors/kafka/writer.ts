import { setTimeout as sleep } from 'node:timers/promises';
import type { MessageRecord } from '@platformatic/kafka';
import { describeValue, messageOf, type OptionsOf, type Outgoing, type SinkContext } from '../../sdk/index.js';
import { ask, causesOf, codeOf, kafka, requestTimeoutOf, shuffled } from './client.js';
import { type SINK_OPTIONS, type SinkSettings, TOPIC_NAME } from './options.js';
import { type Batch, Sender } from './sender.js';

/** By default a broker takes about a megabyte at once for a partition. */
const REQUEST_BYTES = 900_000;
const RECORD_OVERHEAD = 24;
/** For how many milliseconds a topic may be unknown, as it is while it is being created. */
const CREATION_TIME = 5000;
/** For how many milliseconds a partition may fail before the engine is told, as it does while its leader changes. */
const ELECTION_TIME = 3000;
const PAUSE = 100;
/** The broker objects to the records themselves, so one of them may be at fault and the others not. */
const REFUSAL =
  /^(MESSAGE_TOO_LARGE|RECORD_LIST_TOO_LARGE|INVALID_RECORD|INVALID_TIMESTAMP|TOPIC_AUTHORIZATION_FAILED)$/;

type Options = OptionsOf<typeof SINK_OPTIONS>;
type Context = SinkContext<Options>;

interface Addressed extends MessageRecord {
  readonly partition: number;
  readonly outgoing: Outgoing<Options>;
}

/** One connection of a Kafka sink. A partition has one batch under way at a time, which keeps it in order. */
export class KafkaWriter {
  /** Messages with no key stay on one partition for a batch, as with Kafka's own client. */
  private batches = Math.floor(Math.random() * 1000);
  private readonly firstAsked = new Map<string, number>();

  private constructor(
    private readonly sender: Sender,
    private readonly patience: number,
  ) {}

  static async open(settings: SinkSettings): Promise<KafkaWriter> {
    // A broker knows a repeat only from the same writer, so an idempotent one waits until a dead leader is replaced.
    const patience = settings.config['enable.idempotence'] ? requestTimeoutOf(settings) : ELECTION_TIME;
    return new KafkaWriter(await Sender.open(shuffled(settings)), patience);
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
    return this.sender.client.close();
  }

  /** Gives an error if the topic cannot be written to, and throws if the cluster cannot say. */
  private async countPartitions(topic: string): Promise<number | Error> {
    if (!TOPIC_NAME.test(topic) || /^\.\.?$/.test(topic))
      return new Error(`${describeValue(topic)} cannot be the name of a topic`);
    for (;;) {
      try {
        const { topics } = await this.sender.client.metadata({ topics: [topic] });
        this.firstAsked.delete(topic);
        return topics.get(topic)?.partitionsCount ?? new Error(`${topic} is one of Kafka's own topics`);
      } catch (error) {
        const refusal = causesOf(error).find((cause) => /^(TOPIC_AUTH|INVALID_TOPIC)/.test(codeOf(cause)));
        if (refusal) return new Error(`${topic}: ${messageOf(refusal)}`);
        if (!isUnknownTopic(error)) await ask(Promise.reject(error));
        const since = this.firstAsked.get(topic) ?? performance.now();
        if (performance.now() - since > CREATION_TIME) return new Error(`There is no topic ${topic}`);
        this.firstAsked.set(topic, since);
        await sleep(PAUSE);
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
    return { topic, partition, key, value, outgoing } as Addressed;
  }

  /** Sends again only the partitions that were not written. */
  private async produce(ctx: Context, records: readonly Addressed[]): Promise<void> {
    let open = byPartition(records);
    for (let deadline: number | undefined; open.length > 0; ) {
      const isRepeat = deadline !== undefined;
      if (isRepeat) await sleep(PAUSE, undefined, { signal: ctx.signal });
      const failures = await this.sender.send(open, isRepeat);
      for (const batch of open)
        if (!failures.has(batch)) for (const { outgoing } of batch.records) ctx.accept(outgoing);
      deadline ??= performance.now() + this.patience;
      open = [];
      for (const [batch, failure] of failures) {
        const isRefused = REFUSAL.test(codeOf(failure));
        if (!isRefused && isWorthRepeating(failure) && performance.now() < deadline) {
          open.push(batch);
          continue;
        }
        if (isRepeat || !isRefused) this.sender.startAfresh();
        await (isRefused ? this.narrow(ctx, batch.records, failure) : ask(Promise.reject(failure)));
      }
    }
  }

  /** What the broker refuses is halved until the records at fault stand alone. */
  private async narrow(ctx: Context, refused: Addressed[], reason: unknown): Promise<void> {
    if (refused.length === 1) ctx.reject((refused[0] as Addressed).outgoing, reason);
    else for (const half of [refused.splice(0, refused.length >> 1), refused]) await this.produce(ctx, half);
  }
}

function byPartition(records: readonly Addressed[]): Batch<Addressed>[] {
  const topics = new Map<string, Batch<Addressed>[]>();
  for (const record of records) {
    const { topic, partition } = record;
    const batches = topics.get(topic) ?? [];
    if (batches.length === 0) topics.set(topic, batches);
    batches[partition] ??= { topic, partition, records: [] };
    batches[partition].records.push(record);
  }
  return [...topics.values()].flat();
}

/** The client marks the errors that only a new connection, or nothing, can mend. It counts a new topic among them. */
function isWorthRepeating(failure: unknown): boolean {
  return isUnknownTopic(failure) || !causesOf(failure).some((cause) => Object(cause).canRetry === false);
}

function isUnknownTopic(error: unknown): boolean {
  return messageOf(error).startsWith('Unknown topic');
}
