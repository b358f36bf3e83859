import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { IPublishPacket, IStore } from 'mqtt';
import {
  type ConnectionContext,
  type Message,
  messageOf,
  type SourceContext,
  UnavailableError,
} from '../../sdk/index.js';
import { Connection, mqtt } from './connection.js';
import { filtersOf, matches, type Qos, type SourceOptions } from './options.js';

/** No more is read from the socket while this many packets wait. */
const MOST_WAITING = 1000;
const PUBACK = [0x40, 2];
/** Given to the client's callbacks, this makes it go on to the next packet and send no acknowledgement of its own. */
const TAKEN = new Error('The subscriber has taken this packet');

/** This is a stored format. */
export interface Position {
  readonly version: 1;
  /** What the broker's session is subscribed to, and at which QoS. */
  readonly subscription: string;
  /** The ids of messages of QoS 2 that have been delivered, and that the broker may still send again. */
  readonly unreleased: readonly number[];
}

type Context = SourceContext<SourceOptions, unknown, Position>;

/** A message, or the release of one. `proceed` lets the client answer it, and read on. */
interface Arrival {
  readonly id: number;
  readonly packet?: IPublishPacket;
  readonly proceed?: () => void;
}

/** One connection of an MQTT source. Nothing is acknowledged until the engine has stored it. */
export class Subscriber {
  private readonly connection: Connection;
  private readonly filters: string[];
  private readonly qos: Qos;
  private readonly arrivals: Arrival[] = [];
  private wake: () => void = () => {};
  private readOn: (() => void) | undefined;
  private acknowledged: Promise<void> = Promise.resolve();

  private constructor({ app, stream, options }: ConnectionContext<SourceOptions>) {
    this.filters = filtersOf(options);
    this.qos = Number(options['quality.of.service'] ?? 1) as Qos;
    const clean = options['clean.session'] ?? false;
    // A broker finds a session by its id, so that must be the same in each run. Every broker takes 23 letters and digits.
    const digest = createHash('sha256')
      .update(JSON.stringify([app, stream, this.filters]))
      .digest('hex');
    const lasting = !clean && !options['client.id'] && { clientId: `millrace${digest}`.slice(0, 23) };
    this.connection = new Connection(options, { clean, ...lasting, incomingStore: this.storeForQos2() });
    this.connection.client.handleMessage = (packet, done) => {
      this.arrive({ id: packet.messageId ?? 0, packet });
      if (this.arrivals.length < MOST_WAITING) done(TAKEN);
      else this.readOn = () => done(TAKEN);
    };
  }

  static async open(ctx: ConnectionContext<SourceOptions>): Promise<Subscriber> {
    const subscriber = new Subscriber(ctx);
    const { connection } = subscriber;
    await connection.accepted();
    try {
      // So that an app that has started misses nothing. Messages that come first may hold up the answer.
      if (!connection.resumed) await Promise.race([subscriber.subscribe(), subscriber.nextArrival()]);
      return subscriber;
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  async run(ctx: Context): Promise<void> {
    const { connection } = this;
    const { position, options, signal } = ctx;
    const unknown = ctx.wantedProperties.find((name) => !['topic', 'qos', 'retain'].includes(name));
    if (unknown) throw new Error(`trp:${unknown} is not one of its properties (topic, qos, retain)`);
    const subscription = JSON.stringify([this.filters, this.qos]);
    const unreleased = new Set(connection.resumed ? position?.unreleased : []);
    const positionNow = (): Position => ({ version: 1, subscription, unreleased: [...unreleased] });

    if (position && !connection.resumed && !options['clean.session'])
      ctx.log.warn(`The MQTT broker has lost the session of ${ctx.stream}, with any messages that waited in it`);
    // To subscribe again brings the retained messages again.
    if (connection.resumed && position?.subscription !== subscription)
      this.subscribe().catch((error) => connection.fail(error));
    else ctx.deliver([], positionNow());

    signal.addEventListener('abort', () => this.wake());
    while (!signal.aborted) {
      await connection.unlessLost(this.nextArrival());
      // The packets of one read come one by one.
      await nextTurn();
      if (signal.aborted) return;
      const arrivals = this.arrivals.splice(0);
      const messages = arrivals.flatMap((arrival) => this.admit(arrival, unreleased, ctx.wantedProperties.length > 0));
      ctx.deliver(messages, positionNow());
      this.acknowledged = Promise.all([this.acknowledged, ctx.stored()]).then(() => this.acknowledge(arrivals));
      this.acknowledged.catch((error) => signal.aborted || connection.fail(new UnavailableError(messageOf(error))));
      await ctx.drain();
      const { readOn } = this;
      this.readOn = undefined;
      readOn?.();
    }
  }

  close(): Promise<void> {
    return this.connection.close(this.acknowledged);
  }

  private async subscribe(): Promise<void> {
    const { connection, filters, qos } = this;
    const granted = connection.client.subscribeAsync(filters, { qos }).catch((error) => {
      if (error.packet?.cmd === 'suback')
        throw new Error(`the broker refused the subscription to ${filters.join(', ')}`);
      throw new UnavailableError(messageOf(error));
    });
    await connection.unlessLost(granted);
  }

  private arrive(arrival: Arrival): void {
    this.arrivals.push(arrival);
    this.wake();
  }

  private nextArrival(): Promise<void> {
    return new Promise((resolve) => {
      this.wake = resolve;
      if (this.arrivals.length > 0) resolve();
    });
  }

  /** Gives the message, unless it is a repeat, or for a topic to which an earlier version of the app subscribed. */
  private admit({ id, packet }: Arrival, unreleased: Set<number>, described: boolean): Message | [] {
    if (!packet) unreleased.delete(id);
    if (!packet || (packet.qos === 2 && unreleased.has(id))) return [];
    const { payload, topic, qos, retain } = packet;
    if (qos === 2) unreleased.add(id);
    // An empty message only clears a retained one.
    if (payload.length === 0 || !this.filters.some((filter) => matches(filter, topic))) return [];
    return described ? { payload, properties: { topic, qos, retain } } : { payload };
  }

  /** The client would wait for each acknowledgement before it read on, and so allow only one message for each sync of the disk. */
  private acknowledge(arrivals: readonly Arrival[]): void {
    const { stream, connected } = this.connection.client;
    const bytes = arrivals.flatMap(({ id, packet }) => (packet?.qos === 1 ? [...PUBACK, id >> 8, id & 0xff] : []));
    if (!connected) return;
    if (bytes.length > 0) stream.write(Buffer.from(bytes));
    for (const { proceed } of arrivals) proceed?.();
  }

  /** The client confirms a message of QoS 2 once it has `put` it, and its release once it has tried to `get` it. */
  private storeForQos2(): IStore {
    const store: IStore = new mqtt.Store();
    store.put = (packet, done) => {
      this.arrive({ id: packet.messageId ?? 0, packet: packet as IPublishPacket, proceed: done });
      return store;
    };
    store.get = ({ messageId = 0 }, done) => {
      this.arrive({ id: messageId, proceed: () => done(TAKEN) });
      return store;
    };
    return store;
  }
}
