import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Broker, Consumer } from '@platformatic/kafka';
import type { Message, SourceContext } from '../../sdk/index.js';
import { ask, causesOf, clientOptions, codeOf, kafka, leaderIn, mended, shuffled } from './client.js';
import { Fetcher, type FetchResponse, LONGEST_POLL } from './fetcher.js';
import { type Cursor, cursorAt, groupOffsets, type Position, resetOffset } from './offsets.js';
import type { SourceSettings } from './options.js';
import { RecordReader } from './records.js';

/** How often to look for new partitions, in milliseconds. */
const DISCOVERY_INTERVAL = 30_000;
const SESSION_TIMEOUT = 10_000;
const OFFSET_OUT_OF_RANGE = 1;

type Context = SourceContext<unknown, unknown, Position>;

function isCoordinatorLost(error: unknown): boolean {
  return /COORDINATOR/.test(codeOf(error)) || Object(error).code === kafka.NetworkError.code;
}

/** One connection of a Kafka source. It keeps one fetch under way to each broker that leads any of its partitions. */
export class KafkaReader {
  private readonly consumer: Consumer;
  private cursors: Cursor[] = [];
  private released: readonly Cursor[] = [];
  /** What the group had assigned when `cursors` were made. */
  private followed: unknown;
  private isPositionDue = false;
  private readonly fetches = new Map<Broker, Promise<{ broker: Broker; cursors: Cursor[]; response: FetchResponse }>>();
  private readonly lags = new WeakMap<Cursor, number>();
  /** The client never looks for the group's coordinator again, so to lose it ends this connection. */
  private failure: unknown;

  private constructor(
    private readonly settings: SourceSettings,
    private readonly fetcher: Fetcher,
  ) {
    const { config, group } = settings;
    const sessionTimeout = config['session.timeout.ms'] ?? SESSION_TIMEOUT;
    this.consumer = new kafka.Consumer({
      ...clientOptions(settings),
      groupId: group,
      sessionTimeout,
      rebalanceTimeout: 2 * sessionTimeout,
      heartbeatInterval: config['heartbeat.interval.ms'] ?? Math.min(1000, Math.floor(sessionTimeout / 3)),
    });
    mended(this.consumer)
      .on('error', (error) => this.fail(error))
      .on('consumer:heartbeat:error', ({ error }) => this.fail(error));
  }

  static async open(given: SourceSettings): Promise<KafkaReader> {
    const settings = shuffled(given);
    const fetcher = await Fetcher.open(settings);
    try {
      for (const [topic, { partitionsCount }] of fetcher.metadata.topics) {
        const missing = settings.partitions?.find((partition) => partition >= partitionsCount);
        if (missing !== undefined) throw new Error(`${topic} has no partition ${missing}`);
      }
      return new KafkaReader(settings, fetcher);
    } catch (error) {
      await fetcher.close();
      throw error;
    }
  }

  async run(ctx: Context): Promise<void> {
    const records = new RecordReader(ctx.wantedProperties);
    // A stop does not wait for a broker.
    await Promise.race([once(ctx.signal, 'abort'), this.read(ctx, records)]);
  }

  /** A partition that has gone to another member is that member's to commit. */
  async commit({ cursors }: Position): Promise<void> {
    const own = () =>
      cursors
        .filter((cursor) => this.holds(cursor))
        .map(({ topic, partition, offset }) => ({ topic, partition, offset: BigInt(offset), leaderEpoch: -1 }));
    if (!this.settings.commits || own().length === 0) return;
    const committing = this.consumer.commit({
      // If it meets a rebalance, the client joins again and then reads this again.
      get offsets() {
        return own();
      },
    });
    // One who is not a member has no heartbeat to tell it.
    committing.catch((error) => causesOf(error).some(isCoordinatorLost) && this.fail(error));
    await ask(committing);
  }

  async close(): Promise<void> {
    const { consumer } = this;
    const left = consumer.close().catch(async () => {
      // A consumer that could not leave its group stays open, with its heartbeat, unless it has no place there.
      consumer.memberId = null;
      await consumer.close();
    });
    await Promise.allSettled([left, this.fetcher.close()]);
  }

  private holds(cursor: Cursor): boolean {
    const assigned =
      this.settings.partitions ?? this.consumer.assignments?.find(({ topic }) => topic === cursor.topic)?.partitions;
    return cursorAt(this.cursors, cursor) !== undefined && (assigned ?? []).includes(cursor.partition);
  }

  private fail(error: unknown): void {
    this.failure = error;
  }

  private async read(ctx: Context, records: RecordReader): Promise<void> {
    await this.join(ctx.position?.member ?? null);
    this.released = ctx.position?.released ?? [];
    await this.follow(ctx, ctx.position?.cursors ?? []);
    for (let checked = performance.now(); !ctx.signal.aborted; ) {
      if (this.failure) await ask(Promise.reject(this.failure));
      if (this.followed !== this.consumer.assignments) await this.follow(ctx, this.cursors);
      if (performance.now() - checked > DISCOVERY_INTERVAL) {
        await this.fetcher.checkPartitions();
        checked = performance.now();
      }
      this.startFetches();
      if (this.fetches.size === 0) await sleep(LONGEST_POLL);
      else await this.takeResponse(ctx, records);
      await ctx.drain();
    }
  }

  private async join(member: string | null): Promise<void> {
    const { consumer, settings } = this;
    if (settings.partitions) {
      // This is how one who is not a member commits.
      consumer.generationId = -1;
      consumer.memberId = '';
      return;
    }
    consumer.memberId = member;
    consumer.topics.trackAll(...settings.topics);
    await ask(consumer.joinGroup({}));
  }

  /** Takes up the partitions that are now this reader's: at the known offsets, or else at the group's. */
  private async follow(ctx: Context, known: readonly Cursor[]): Promise<void> {
    const { consumer, settings, fetcher } = this;
    const { topics, partitions } = settings;
    this.followed = consumer.assignments;
    await fetcher.checkPartitions();
    const assignments = partitions ? topics.map((topic) => ({ topic, partitions })) : (consumer.assignments ?? []);
    const places = assignments.flatMap(({ topic, partitions }) => {
      const topicId = fetcher.metadata.topics.get(topic)?.id;
      return topicId === undefined ? [] : partitions.map((partition) => ({ topic, topicId, partition }));
    });
    const fresh = places.filter((place) => !cursorAt(known, place));
    const offsets = await groupOffsets(consumer, settings, fresh, this.released);
    this.cursors = places.map((place) => ({
      ...place,
      offset: cursorAt(known, place)?.offset ?? offsets[fresh.indexOf(place)] ?? 0,
    }));
    this.released = [...known, ...this.released].filter((cursor) => !cursorAt(this.cursors, cursor));
    // A delivery tells the engine that all is well again, so unless it is pressing it waits until a fetch has worked.
    this.isPositionDue = fresh.length === 0 && places.length > 0;
    if (!this.isPositionDue) ctx.deliver([], this.position());
  }

  private startFetches(): void {
    const leaders = this.cursors.map((cursor) => leaderIn(this.fetcher.metadata, cursor));
    for (const broker of new Set(leaders)) {
      if (this.fetches.has(broker)) continue;
      const cursors = this.cursors.filter((_, index) => leaders[index] === broker);
      const fetch = this.fetcher.fetch(broker, cursors).then((response) => ({ broker, cursors, response }));
      // Its failure is met when its turn comes, if that ever does.
      fetch.catch(() => {});
      this.fetches.set(broker, fetch);
    }
  }

  private async takeResponse(ctx: Context, records: RecordReader): Promise<void> {
    const { broker, cursors, response } = await Promise.race(this.fetches.values());
    this.fetches.delete(broker);
    // Some of these partitions may be another member's by now.
    if (this.followed !== this.consumer.assignments) return;
    const messages: Message[] = [];
    for (const { topicId, partitions } of response.responses) {
      for (const fetched of partitions) {
        const cursor = cursors.find((each) => each.topicId === topicId && each.partition === fetched.partitionIndex);
        if (!cursor || !this.cursors.includes(cursor)) continue;
        const { offset } = cursor;
        if (fetched.errorCode === OFFSET_OUT_OF_RANGE) await this.reset(ctx, cursor);
        else cursor.offset = records.read(fetched, cursor, offset, messages);
        this.lags.set(cursor, Math.max(0, Number(fetched.highWatermark) - cursor.offset));
        this.isPositionDue ||= cursor.offset !== offset;
      }
    }
    ctx.reportLag(this.cursors.reduce((sum, cursor) => sum + (this.lags.get(cursor) ?? 0), 0));
    // The broker works on the next fetch while these are processed.
    this.startFetches();
    if (this.isPositionDue) ctx.deliver(messages, this.position());
    this.isPositionDue = false;
  }

  private async reset(ctx: Context, cursor: Cursor): Promise<void> {
    const { topic, partition, offset } = cursor;
    cursor.offset = await resetOffset(this.consumer, this.settings, cursor);
    ctx.reject(
      `Kafka no longer has offset ${offset} in partition ${partition} of ${topic}, so reading goes on from ${cursor.offset}`,
    );
  }

  private position(): Position {
    return { version: 1, member: this.consumer.memberId || null, cursors: this.cursors, released: this.released };
  }
}
