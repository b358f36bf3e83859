import type { Awaitable } from './format.js';
import type { OptionSpecs, OptionsOf } from './options.js';
import {
  type ConnectionCallbacks,
  type ConnectionContext,
  type Payload,
  type Transport,
  type TransportOptions,
  transport,
} from './transport.js';

/** What a source has received. The stream's mapping makes any number of events of it. */
export interface Message {
  readonly payload: Payload | object;
  /** What `trp:name` reads in `@attributes`, as plain data. */
  readonly properties?: Readonly<Record<string, unknown>> | undefined;
  /** The header line of the file that it is a record of. The messages of one file may share the object. */
  readonly heading?: { readonly text: string; readonly file: string } | undefined;
  /** Stamps its events, in epoch milliseconds. */
  readonly timestamp?: number | undefined;
}

export interface SourceContext<Options = OptionsOf<OptionSpecs>, State = unknown, Position = unknown>
  extends ConnectionContext<Options> {
  readonly state: State;
  /** Where to go on from: the last position given to `deliver`, or else the saved one, if there is any. */
  readonly position: Position | undefined;
  /** The properties that `@attributes` reads. A source need not work out any others. */
  readonly wantedProperties: readonly string[];
  /**
   * Hands over messages, of which there may be none, and the position just after them. A position is plain data that
   * says all that is needed to resume, such as the next offset of every partition; it is copied. A message that cannot
   * be mapped is an error record. Once `signal` is aborted nothing is taken, and `stored` rejects.
   */
  deliver(messages: Message | readonly Message[], position?: Position): void;
  /** For a sender who awaits an answer. Takes all of a message, or else none of it and returns the reason. */
  offer(message: Message): string | undefined;
  /** Hands over one event that needs no mapping. */
  emit(event: object, timestamp?: number): void;
  /** Makes an error record of something that cannot even become a message. */
  reject(message: string, input?: unknown): void;
  /**
   * Resolves when there is room for more. A source that can outrun the sinks awaits this between batches.
   * Once the app stops it rejects, which ends the loop of such a source.
   */
  drain(): Promise<void>;
  /**
   * Resolves when all that was handed over so far may be acknowledged: under a server it is on disk, and elsewhere it
   * has been processed and the sinks have delivered the results. Rejects if that will not happen.
   */
  stored(): Promise<void>;
  /** Says how much waits at the peer, in messages or, for a file, in bytes. */
  reportLag(lag: number): void;
}

export interface SourceCallbacks<Options = OptionsOf<OptionSpecs>, State = unknown, Position = unknown>
  extends ConnectionCallbacks<Options, State> {
  /**
   * Delivers until the input ends or `signal` is aborted. After an `UnavailableError` it runs again, on a new
   * connection. Any other failure is an error record, and ends the source.
   */
  run(ctx: SourceContext<Options, State, Position>): Awaitable<unknown>;
  /**
   * Says that nothing before this position will be wanted again. It is called while `run` runs, and after that before
   * `close`, one call at a time. A failure is logged, and made up for by the next call.
   */
  commit?(ctx: SourceContext<Options, State, Position>, position: Position): Awaitable<unknown>;
}

export type Source = Transport<'source', SourceCallbacks>;

/** Where a stream's events come from: `@source(type='name')`. */
export function source<const O extends OptionSpecs = Record<never, never>, State = undefined, Position = unknown>(
  options: TransportOptions<O> & SourceCallbacks<OptionsOf<NoInfer<O>>, State, Position>,
): Source {
  return transport('source', ['run'], options);
}
