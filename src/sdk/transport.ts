// What sources and sinks have in common.
import type { Logger } from './context.js';
import { type Defined, define, type Named } from './definition.js';
import { DefinitionError } from './errors.js';
import type { Awaitable } from './format.js';
import { declareOptions, type Option, type OptionSpecs, type OptionsOf } from './options.js';
import type { Field } from './types.js';

/** A message as it travels. Text is UTF-8. */
export type Payload = string | Uint8Array;

/**
 * A passing failure: the peer is down, busy or has hung up. Thrown from `open`, `run`, `send` or `write`, it makes the
 * engine close the connection, back off, open it again and go on. Anything else that is thrown is a lasting failure.
 */
export class UnavailableError extends Error {
  override readonly name = 'UnavailableError';
}

/** Knows an `UnavailableError` by its name, as the connector may have its own copy of the SDK. */
export function isPassing(error: unknown): boolean {
  return error instanceof Error && error.name === 'UnavailableError';
}

/** What is known of one `@source` or `@sink`. */
export interface ConnectionContext<Options = OptionsOf<OptionSpecs>> {
  /** The name in `@App:name`. */
  readonly app: string | undefined;
  readonly stream: string;
  readonly fields: readonly Field[];
  readonly options: Options;
  /** The mapping in use, with the media type of its payloads. */
  readonly mapping: { readonly name: string; readonly contentType: string; readonly options: OptionsOf<OptionSpecs> };
  readonly log: Logger;
  /** Aborted when a source is to stop, or when a stop no longer waits for a sink. */
  readonly signal: AbortSignal;
}

export interface ConnectionCallbacks<Options, State> {
  /** Refuses options that do not go together, at compile time, by throwing an `ArgumentError`. */
  check?(options: Options): void;
  /** Connects. After a lasting failure the app does not start. Its result is `ctx.state`. */
  open?(ctx: ConnectionContext<Options>): Awaitable<State>;
  /** Runs once for each `open` that succeeded: before a reconnection, and when the app stops. */
  close?(state: State): Awaitable<unknown>;
}

export interface TransportOptions<O extends OptionSpecs, Mapping extends string = string> extends Named {
  /**
   * What the annotation may hold beside `type`. Anything else in it is a compile error. Passwords, tokens and secrets,
   * known by their names or their place in a URL, are blanked out of all messages.
   */
  readonly options?: O;
  /** Options that are accepted and dropped, as they cannot change a result. */
  readonly ignores?: readonly string[];
  /**
   * For a transport of messages: the mapping to use where there is no `@map`, such as `'json'`. With `'passThrough'`,
   * payloads may be objects too.
   */
  readonly mapping?: Mapping;
  /** For a transport of events: the types of `@map` that ask for what it does anyway, such as `['json']`. */
  readonly maps?: readonly string[];
}

export interface Transport<Kind extends string, Callbacks> extends Defined<Kind> {
  readonly options: readonly Option[];
  readonly ignores: readonly string[];
  readonly mapping: string | undefined;
  readonly maps: readonly string[];
  readonly callbacks: Callbacks;
}

/** @param oneOf The callbacks of which it needs one. */
export function transport<Kind extends string, Callbacks>(
  kind: Kind,
  oneOf: readonly string[],
  options: TransportOptions<OptionSpecs>,
): Transport<Kind, Callbacks> {
  return define(kind, options, () => {
    if (!oneOf.some((name) => typeof Reflect.get(options, name) === 'function'))
      throw new DefinitionError(`${oneOf.map((name) => `"${name}"`).join(' or ')} must be a function`);
    const { ignores = [], mapping, maps = [] } = options;
    return { options: declareOptions(options.options), ignores, mapping, maps, callbacks: options as Callbacks };
  });
}
