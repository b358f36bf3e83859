import type { Base, BaseOptions, Broker, ClusterMetadata, fetchV15 } from '@platformatic/kafka';
import { UnavailableError } from '../../sdk/index.js';
import { ask, causesOf, clientOptions, codeOf, connect, kafka, mended, routeTo } from './client.js';
import type { Cursor } from './offsets.js';
import type { SourceSettings } from './options.js';

/** For how many milliseconds a broker waits for records before it answers that it has none. */
export const LONGEST_POLL = 300;
const PARTITION_BYTES = 1 << 20;
const RESPONSE_BYTES = 4 << 20;

export type FetchResponse = fetchV15.FetchResponse;

/**
 * Sends fetches, on connections of its own, so that no commit or heartbeat waits behind one. The client's consumer is
 * passed by, as it lets records of an aborted transaction through when their marker comes in a later fetch.
 */
export class Fetcher {
  private turn = 0;

  private constructor(
    private readonly client: Base<BaseOptions>,
    private readonly settings: SourceSettings,
    readonly metadata: ClusterMetadata,
  ) {}

  static async open(settings: SourceSettings): Promise<Fetcher> {
    const client = mended(new kafka.Base(clientOptions(settings)));
    return new Fetcher(client, settings, await connect(client, settings.topics));
  }

  /** An offset that does not exist is left for the caller to find in the response. */
  async fetch(broker: Broker, cursors: readonly Cursor[]): Promise<FetchResponse> {
    // A broker fills its response from the first partition on, so each takes its turn at the front.
    const front = this.turn++ % cursors.length;
    const topics = [...cursors.slice(front), ...cursors.slice(0, front)].map(
      ({ topic, topicId, partition, offset }) => ({
        topicId,
        partitions: [
          {
            partition,
            fetchOffset: BigInt(offset),
            // Without it a former leader would answer, and call an offset that it has yet to copy out of range.
            currentLeaderEpoch: this.metadata.topics.get(topic)?.partitions[partition]?.leaderEpoch ?? -1,
            lastFetchedEpoch: -1,
            partitionMaxBytes: PARTITION_BYTES,
          },
        ],
      }),
    );
    const isolation = this.settings.config['isolation.level'] === 'read_committed' ? 1 : 0;
    const { api, connection } = await ask(routeTo(this.client, broker, 'Fetch', kafka.fetchV15.api));
    return ask(
      api.async(connection, LONGEST_POLL, 1, RESPONSE_BYTES, isolation, 0, 0, topics, [], '').catch((error) => {
        if (
          error instanceof kafka.ResponseError &&
          causesOf(error).some((cause) => codeOf(cause) === 'OFFSET_OUT_OF_RANGE')
        )
          return error.response as FetchResponse;
        throw error;
      }),
    );
  }

  /** Throws if a topic has more partitions than it had, which the group must share out afresh. */
  async checkPartitions(): Promise<void> {
    const { topics } = await ask(this.client.metadata({ topics: [...this.settings.topics], forceUpdate: true }));
    for (const [name, { partitionsCount }] of topics) {
      if (partitionsCount !== this.metadata.topics.get(name)?.partitionsCount)
        throw new UnavailableError(`${name} now has ${partitionsCount} partitions`);
    }
  }

  close(): Promise<void> {
    return this.client.close();
  }
}
