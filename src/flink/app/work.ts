import type { CompileOptions } from '../../engine/api.js';
import type { Route, WriteFlags } from '../../pipeline/files/flags.js';
import type { ReadFlags } from '../../pipeline/files/rows.js';
import type { TimeFlags } from '../../pipeline/files/timing.js';
import type { Source } from '../../plan/diagnostic.js';
import type { Shape } from './graph.js';
import type { Timekeeping } from './shard.js';

export interface InputPath extends Route {
  /** The path as Flink takes it. */
  readonly location: string;
  /** If it is that of a `@source`, the position of that among the app's sources. */
  readonly connector?: number;
}

/** A writer has a format, or the position of a `@sink` among the app's. */
export type WriterWork = { readonly format: string; readonly isGzip: boolean } | { readonly connector: number };

/** What the workers of a streaming app are told. */
export interface AppWork {
  readonly source: Source;
  readonly variables: Readonly<Record<string, string>>;
  readonly replace: CompileOptions['replace'];
  readonly shape: Shape;
  readonly timekeeping: Timekeeping;
  readonly flags: ReadFlags & TimeFlags & Pick<WriteFlags, 'outputOption'>;
  readonly tables: readonly InputPath[];
  readonly inputs: readonly InputPath[];
  /** A round of the files' rows ends at the first read after this many. */
  readonly round: number;
  /** For each reader of Kafka, which are the last sources, the position of its `@source` among the app's. */
  readonly topics: readonly number[];
  readonly writers: readonly WriterWork[];
}
