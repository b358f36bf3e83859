// How a server stands between the sources of an app or a pipeline and its queries.
import type { Awaitable, Message } from '../../sdk/index.js';

/** What a source handed over at once. It is plain data, not yet mapped, so it can be logged as it is. */
export interface SourceDelivery {
  /** The id of the source, such as `Trades:kafka`. It stays the same from one version of an app to the next. */
  readonly source: string;
  readonly messages: readonly Message[];
  /** The source's position after these messages, if it gave one. */
  readonly position?: unknown;
}

/** Events that a sink could not deliver come back in the same way, with their fault stream's name as the `source`. */
export function isFromSink({ source }: Pick<SourceDelivery, 'source'>): boolean {
  return source.startsWith('!');
}

/** By the id of the source. */
export type Positions = Readonly<Record<string, unknown>>;

/** The option `connectionHost`. With it, `start` opens only the sinks, and nothing is fed or committed unasked. */
export interface ConnectionHost {
  /** Logs a delivery, and gives it to `feed`, now or later, in order. If it throws, the source backs off and retries. */
  take(delivery: SourceDelivery): void;
  /** Resolves once all that was taken is on disk. */
  stored(): Promise<void>;
  /** Resolves when the host has room for more. Sources wait for this and for the sinks. */
  drain?(): Promise<void> | undefined;
}

export interface ConnectionStatus {
  readonly id: string;
  readonly kind: 'source' | 'sink';
  readonly type: string;
  readonly stream: string;
  readonly state: 'idle' | 'connecting' | 'connected' | 'retrying' | 'ended' | 'failed';
  /** Why it is retrying or has failed. */
  readonly error: string | undefined;
  /** Messages received or delivered. */
  readonly messages: number;
  readonly retries: number;
  /** For a sink, the messages not yet delivered. For a source, what it says waits at its peer. */
  readonly lag: number | undefined;
}

/** `app.connections`, and the same of a running pipeline. */
export interface ConnectionControl {
  /** With a host: opens the sources, after replay, at their saved positions. Rejects if one fails for good. */
  startSources(positions?: Positions): Promise<void>;
  /** Sources hand over no more. They stay open, for a last `commit`, until the app stops. */
  stopSources(): Promise<void>;
  /** Maps a delivery and sends its events, live or on replay. What cannot be mapped becomes error records. */
  feed(delivery: SourceDelivery): void;
  /** The positions of the deliveries fed so far, over those given to `startSources`: what a checkpoint holds. */
  positions(): Positions;
  /**
   * Resolves once all that the sinks were given before this call has been delivered, or has become an error record.
   * It waits for as long as a peer is down, and rejects if a stop gives up on any of it. With a host, what a stop gives
   * up makes no error records, as it is still in the host's log.
   */
  delivered(): Promise<void>;
  /** Tells the sources that a checkpoint holds these positions. It never rejects, nor waits long for a dead peer. */
  commit(positions: Positions): Promise<void>;
  /** For results that leave by another way than a sink: `delivered` calls this last, and fails if it throws. */
  addOutput(flush: () => Awaitable<void>): void;
  status(): ConnectionStatus[];
}
