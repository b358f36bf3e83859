import type { Broker, MessageRecord, NumericMap, Producer, ProducerInfo, produceV9 } from '@platformatic/kafka';
import { clientOptions, connect, kafka, leaderIn, mended, requestTimeoutOf, routeTo } from './client.js';
import type { SinkSettings } from './options.js';
import type { Place } from './records.js';

/** Sequence numbers start again from 0 here. */
const SEQUENCES = 2 ** 31;

/** Records for one partition, of which a broker writes all or none. */
export interface Batch<Item extends MessageRecord = MessageRecord> extends Place {
  readonly records: Item[];
}

/**
 * Sends batches to their leaders. The client's own sending is passed by: when a broker writes only some partitions of a
 * request, it repeats them all, and does not move on the sequence numbers of those that were written.
 */
export class Sender {
  /** By these, a broker knows a batch of an idempotent sender that it has written before. */
  private identity: (ProducerInfo & { readonly sequences: NumericMap }) | undefined;

  private constructor(
    readonly client: Producer,
    private readonly settings: SinkSettings,
  ) {}

  static async open(settings: SinkSettings): Promise<Sender> {
    const { 'compression.type': compression = 'none' } = settings.config;
    if (!kafka.compressionsAlgorithms[compression].available)
      throw new Error(`writing with compression.type:${compression} needs Node 22.15 or later`);
    const client = mended(new kafka.Producer(clientOptions(settings)));
    await connect(client, []);
    return new Sender(client, settings);
  }

  /** Makes one attempt, with at most one batch for a partition. Gives the reason for each that was not confirmed. */
  async send<Sent extends Batch>(batches: readonly Sent[], findLeaders: boolean): Promise<Map<Sent, unknown>> {
    const shares = new Map<Broker, Sent[]>();
    try {
      if (this.settings.config['enable.idempotence'])
        this.identity ??= { ...(await this.client.initIdempotentProducer({})), sequences: new kafka.NumericMap() };
      const topics = [...new Set(batches.map(({ topic }) => topic))];
      const metadata = await this.client.metadata({ topics, forceUpdate: findLeaders });
      for (const batch of batches) {
        const broker = leaderIn(metadata, batch);
        shares.set(broker, [...(shares.get(broker) ?? []), batch]);
      }
    } catch (error) {
      return new Map(batches.map((batch) => [batch, error]));
    }
    const failures = new Map((await Promise.all(Array.from(shares, (share) => this.request(...share)))).flat());
    for (const batch of batches) if (!failures.has(batch)) this.count(batch);
    return failures;
  }

  /** After giving up a batch that may have been written, since the next would pass for a repeat of it. */
  startAfresh(): void {
    this.identity = undefined;
  }

  private count({ topic, partition, records }: Batch): void {
    // The client looks up a sequence number under this name.
    const name = `${topic}:${partition}`;
    const sequences = this.identity?.sequences;
    sequences?.set(name, (sequences.getWithDefault(name, 0) + records.length) % SEQUENCES);
  }

  private async request<Sent extends Batch>(broker: Broker, batches: readonly Sent[]): Promise<[Sent, unknown][]> {
    const { client, settings } = this;
    const { acks = 'all', 'compression.type': compression = 'none' } = settings.config;
    const records = ([] as MessageRecord[]).concat(...batches.map((batch) => batch.records));
    const options = { compression, ...this.identity };
    try {
      const { api, connection } = await routeTo(client, broker, 'Produce', kafka.produceV9.api);
      await api.async(connection, acks === 'all' ? -1 : Number(acks), requestTimeoutOf(settings), records, options);
      return [];
    } catch (error) {
      if (!(error instanceof kafka.ResponseError)) return batches.map((batch) => [batch, error]);
      const { responses } = error.response as produceV9.ProduceResponse;
      return batches.flatMap((batch): [Sent, unknown][] => {
        const { partitionResponses } = responses.find(({ name }) => name === batch.topic) ?? {};
        const answer = partitionResponses?.find(({ index }) => index === batch.partition);
        return answer?.errorCode === 0 ? [] : [[batch, answer ? errorIn(answer) : error]];
      });
    }
  }
}

/** The broker's words on a record say more than those that go with its error code. */
function errorIn({ errorCode, recordErrors }: produceV9.ProduceResponsePartition): Error {
  const error = new kafka.ProtocolError(errorCode);
  return Object.assign(error, { message: recordErrors[0]?.batchIndexErrorMessage ?? error.message });
}
