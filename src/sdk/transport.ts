import type { Logger } from './context.js';
import { type Defined, define, type Named, requireCallbacks } from './definition.js';
import type { Awaitable, NamedRow } from './format.js';
import { declareOptions, type Option, type OptionSpecs, type OptionsOf } from './options.js';
import type { Field } from './types.js';

/** What is known of one `@source` or `@sink`. */
export interface ConnectionContext<Options = OptionsOf<OptionSpecs>> {
  /** The name in `@App:name`. */
  readonly app: string | undefined;
  readonly stream: string;
  readonly fields: readonly Field[];
  readonly options: Options;
  readonly log: Logger;
}

export interface ConnectionCallbacks<Options, State> {
  /** Connects, when the app starts. If it throws, the app does not start. Its result is `ctx.state`. */
  open?(ctx: ConnectionContext<Options>): Awaitable<State>;
  /** Runs once for each `open` that succeeded, when the app stops. */
  close?(state: State): Awaitable<unknown>;
}

export interface SinkContext<Options = OptionsOf<OptionSpecs>, State = unknown> extends ConnectionContext<Options> {
  readonly state: State;
}

export interface SourceContext<Options = OptionsOf<OptionSpecs>, State = unknown> extends SinkContext<Options, State> {
  /** Aborted when the app stops. `run` must then return or throw. */
  readonly signal: AbortSignal;
  /** Sends one event. All queries have run on return. */
  emit(event: object, timestamp?: number): void;
  /** Makes an error record of a message that cannot become an event. */
  reject(message: string, input?: unknown): void;
  /**
   * Resolves when the sinks have caught up. A source that can outrun them awaits this between events or batches.
   * Once the app stops it rejects, which ends the loop of such a source.
   */
  drain(): Promise<void>;
}

export interface SourceCallbacks<Options = OptionsOf<OptionSpecs>, State = unknown>
  extends ConnectionCallbacks<Options, State> {
  /** Delivers events. The source has ended when this settles; a failure is an error record. */
  run(ctx: SourceContext<Options, State>): Awaitable<unknown>;
}

export interface SinkCallbacks<Options = OptionsOf<OptionSpecs>, State = unknown>
  extends ConnectionCallbacks<Options, State> {
  /** If it returns a promise, the next event waits for that. A failure is an error record that holds the event. */
  write(ctx: SinkContext<Options, State>, event: NamedRow, time: number): Awaitable<unknown>;
}

export interface TransportOptions<O extends OptionSpecs> extends Named {
  /** What the annotation may hold beside `type`. Anything else in it is a compile error. */
  readonly options?: O;
  /** The types of `@map` that ask for what it does anyway, such as `['json']`. Any other is a compile error. */
  readonly maps?: readonly string[];
}

interface Transport<Kind extends string, Callbacks> extends Defined<Kind> {
  readonly options: readonly Option[];
  readonly maps: readonly string[];
  readonly callbacks: Callbacks;
}

export type Source = Transport<'source', SourceCallbacks>;
export type Sink = Transport<'sink', SinkCallbacks>;

function transport<Kind extends string, Callbacks>(
  kind: Kind,
  required: string,
  options: TransportOptions<OptionSpecs>,
): Transport<Kind, Callbacks> {
  return define(kind, options, () => {
    requireCallbacks(options, [required]);
    return { options: declareOptions(options.options), maps: options.maps ?? [], callbacks: options as Callbacks };
  });
}

/** Where a stream's events come from: `@source(type='name')`. */
export function source<const O extends OptionSpecs = Record<never, never>, State = undefined>(
  options: TransportOptions<O> & SourceCallbacks<OptionsOf<NoInfer<O>>, State>,
): Source {
  return transport('source', 'run', options);
}

/** Where a stream's events go: `@sink(type='name')`. */
export function sink<const O extends OptionSpecs = Record<never, never>, State = undefined>(
  options: TransportOptions<O> & SinkCallbacks<OptionsOf<NoInfer<O>>, State>,
): Sink {
  return transport('sink', 'write', options);
}
