import { type Defined, define, type Named } from './definition.js';
import { DefinitionError } from './errors.js';
import type { NamedRow } from './format.js';
import { declareOptions, type Option, type OptionSpecs, type OptionsOf } from './options.js';
import type { Message } from './source.js';
import type { Field } from './types.js';

interface Bodies {
  text: string;
  bytes: Uint8Array;
  object: object;
}

export interface MappingContext<Options = OptionsOf<OptionSpecs>> {
  readonly stream: string;
  /** For a pipeline's end with no columns, `WHOLE_RECORD`. */
  readonly fields: readonly Field[];
  readonly options: Options;
}

export interface DecoderContext<Options = OptionsOf<OptionSpecs>> extends MappingContext<Options> {
  /** What `@attributes` gives for each of `fields`. Attributes that come from `trp:` are in neither list. */
  readonly paths: readonly string[] | undefined;
  /** Compiles a path in Jayway's syntax. The result gives what a parsed document has there, or undefined. */
  jsonPath(path: string): (document: unknown) => unknown;
  /** Compiles a pattern in Java's syntax, on which no text can take too long. */
  regex(pattern: string): {
    readonly groupCount: number;
    find(text: string): ArrayLike<string | undefined> | null;
  };
  /** Hands over a new array with one event's values, in the order of `fields`. */
  emit(values: unknown[]): void;
  /** Makes an error record of one event of a message. To refuse the whole message, throw. */
  reject(reason: unknown, input?: unknown): void;
}

/** A text with `{{attribute}}` in it: `texts` has one more member than `fields`, and they alternate. */
export interface Template {
  readonly texts: readonly string[];
  readonly fields: readonly Field[];
}

export interface EncoderContext<Options = OptionsOf<OptionSpecs>> extends MappingContext<Options> {
  /** The elements of `@payload`, each with its key if it has one. */
  readonly templates: readonly (Template & { readonly key: string | undefined })[] | undefined;
  /** Sets a text that leads each message, or each file, such as the header of CSV. */
  setHeading(text: string): void;
}

export interface MappingOptions<O extends OptionSpecs, Body extends keyof Bodies> extends Named {
  /** What `@map` may hold beside `type`. A name such as `'regex.*?'` stands for all that start so. */
  readonly options?: O;
  /** What its payloads are; text by default. */
  readonly body?: Body;
  readonly contentType?: string;
  /** True if it can also take records of any shape. See `WHOLE_RECORD`. */
  readonly nested?: boolean;
  /** For sources. It runs at compile time, so what it throws is a compile error. */
  readonly decoder?: NoInfer<
    (ctx: DecoderContext<OptionsOf<O>>) => (payload: Bodies[Body], heading: Message['heading']) => void
  >;
  /** For sinks, likewise. */
  readonly encoder?: NoInfer<(ctx: EncoderContext<OptionsOf<O>>) => (event: NamedRow) => Bodies[Body]>;
}

export interface Mapping extends Defined<'mapping'> {
  readonly options: readonly Option[];
  readonly body: keyof Bodies;
  readonly contentType: string;
  readonly nested: boolean;
  readonly decoder: ((ctx: DecoderContext) => (payload: unknown, heading?: Message['heading']) => void) | undefined;
  readonly encoder: ((ctx: EncoderContext) => (event: NamedRow) => string | object) | undefined;
}

/** How messages become events and events messages: `@map(type='name')`. */
export function mapping<const O extends OptionSpecs = Record<never, never>, Body extends keyof Bodies = 'text'>(
  options: MappingOptions<O, Body>,
): Mapping {
  return define('mapping', options, () => {
    const { body = 'text', nested = false, decoder, encoder } = options as Partial<Mapping>;
    if (typeof (decoder ?? encoder) !== 'function')
      throw new DefinitionError('"decoder" or "encoder" must be a function');
    const contentType = options.contentType ?? (body === 'text' ? 'text/plain' : 'application/octet-stream');
    return { options: declareOptions(options.options), body, contentType, nested, decoder, encoder };
  });
}
