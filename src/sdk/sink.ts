import type { Awaitable, NamedRow } from './format.js';
import type { OptionSpecs, OptionsOf } from './options.js';
import {
  type ConnectionCallbacks,
  type ConnectionContext,
  type Payload,
  type Transport,
  type TransportOptions,
  transport,
} from './transport.js';

/** One event, mapped. */
export interface Outgoing<Options = OptionsOf<OptionSpecs>, Body = Payload> {
  readonly payload: Body;
  /** The sink's options, with `{{attribute}}` filled in where they are `varying`. */
  readonly options: Options;
  readonly event: NamedRow;
  readonly time: number;
}

export interface SinkContext<Options = OptionsOf<OptionSpecs>, State = unknown> extends ConnectionContext<Options> {
  readonly state: State;
  /** For a sink with `writesHeading`: what the mapping wants at the start of a file, if anything. */
  readonly heading: string;
  /** During `send`: this message has arrived, so a failure of the rest of its batch does not concern it. */
  accept(message: Outgoing<Options, unknown>): void;
  /** During `send`: this message can never be delivered. It becomes an error record, and is not sent again. */
  reject(message: Outgoing<Options, unknown>, reason: unknown): void;
}

export interface SinkCallbacks<Options = OptionsOf<OptionSpecs>, State = unknown, Body = Payload>
  extends ConnectionCallbacks<Options, State> {
  /**
   * Delivers a batch, in order, and resolves once the peer has it. The next batch gathers meanwhile. After an
   * `UnavailableError` the messages are sent again; after any other failure each is an error record.
   */
  send?(ctx: SinkContext<Options, State>, messages: readonly Outgoing<Options, Body>[]): Awaitable<unknown>;
  /** In place of `send`: takes one event, with no mapping. If it returns a promise, the next event waits for that. */
  write?(ctx: SinkContext<Options, State>, event: NamedRow, time: number): Awaitable<unknown>;
  /** Makes what was sent durable, before a source acknowledges or commits what caused it. */
  flush?(ctx: SinkContext<Options, State>): Awaitable<unknown>;
  /** True if it writes `ctx.heading` where that belongs. Otherwise the heading leads each payload. */
  readonly writesHeading?: boolean;
  /** The most messages for one `send`; 1,000 by default. A batch also ends at about 4 MB. */
  readonly batchSize?: number;
  /**
   * The string options that may hold `{{attribute}}`. Each has a function that makes an attribute's text safe for its
   * place, or throws: `encodeURIComponent` for a URL, `String` where any text will do.
   */
  readonly varying?: { readonly [Name in keyof Options]?: (text: string) => string };
}

export type Sink = Transport<'sink', SinkCallbacks<OptionsOf<OptionSpecs>, unknown, unknown>>;

/** Where a stream's events go: `@sink(type='name')`. One with `send` maps to JSON unless it names a `mapping`. */
export function sink<
  const O extends OptionSpecs = Record<never, never>,
  State = undefined,
  const Mapping extends string = 'json',
>(
  options: TransportOptions<O, Mapping> &
    SinkCallbacks<OptionsOf<NoInfer<O>>, State, NoInfer<Mapping> extends 'passThrough' ? Payload | object : Payload>,
): Sink {
  const defined: Sink = transport('sink', ['write', 'send'], options);
  return { ...defined, mapping: options.send && (options.mapping ?? 'json') };
}
