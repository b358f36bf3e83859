import type { Draft, Field, Json, Span } from './common.js';
import type { Problem } from './editing.js';

export type PreviewStep =
  /** Rows of a project file. `time` is the column that drives the clock. `stream` may be left out if there is one input. */
  | { readonly kind: 'file'; readonly path: string; readonly stream?: string; readonly time?: string }
  /** Typed events: JSON lines, a JSON array, or CSV with a header. */
  | { readonly kind: 'events'; readonly text: string; readonly stream?: string; readonly time?: string }
  | { readonly kind: 'advance'; readonly milliseconds: number }
  /** Says that the input has ended, so that batches give up what they hold. */
  | { readonly kind: 'flush' };

/** Each call starts afresh: to step the clock, send the same steps and one more. */
export interface PreviewRequest extends Draft {
  /** With none, a pipeline reads its own `data`, or its `read` if that is a file of the project. */
  readonly steps: readonly PreviewStep[];
  /** The most rows to read for each step, up to 10,000. By default 2,000, or 10,000 if those give no result. */
  readonly limit?: number;
}

export interface PreviewRecord {
  readonly time: number;
  readonly value: Json;
}

export interface FieldChange {
  /** A field path in a pipeline, and a field's name in an app. */
  readonly path: string;
  readonly change: 'added' | 'removed' | 'changed';
  /** As they are shown. */
  readonly before?: string | undefined;
  readonly after?: string | undefined;
}

export interface PreviewError {
  readonly message: string;
  readonly input: Json;
  /** The diagram's node, if it is known. */
  readonly node?: string | undefined;
  readonly function?: string | undefined;
  readonly span?: Span | undefined;
  /** Such as `trades.csv:4`. */
  readonly where?: string | undefined;
}

/** One record's way through one node. With no `after` and no `error` it was dropped or is still held. */
export interface Passage {
  /** Absent where the clock, or the end of the input, brought the output about. */
  readonly before?: PreviewRecord | undefined;
  readonly after: readonly (PreviewRecord & { readonly lane?: string; readonly changes: readonly FieldChange[] })[];
  readonly error?: string | undefined;
}

export interface NodePreview {
  /** As in the diagram. */
  readonly id: string;
  readonly received: number;
  readonly emitted: number;
  readonly errors: number;
  /** The first 200. */
  readonly passages: readonly Passage[];
}

/** What reached an output stream or a destination, or what a table holds at the end. */
export interface PreviewResult {
  readonly id: string;
  readonly name: string;
  readonly fields: readonly Field[];
  readonly count: number;
  /** The last 1,000. */
  readonly records: readonly PreviewRecord[];
}

export interface Preview {
  /** If any is an error, nothing ran. */
  readonly problems: readonly Problem[];
  readonly nodes: readonly NodePreview[];
  readonly results: readonly PreviewResult[];
  /** The first 200. */
  readonly errors: readonly PreviewError[];
  /** What functions logged, and what the preview left out. */
  readonly notes: readonly string[];
  /** Whether an input has more rows than were read. */
  readonly isCut: boolean;
  /** The clock at the end. */
  readonly time: number;
}

/** A file that could feed a stream, because it has the columns. */
export interface Sample {
  readonly stream: string;
  readonly path: string;
  /** True of one file for each stream. */
  readonly isBest: boolean;
  /** A column that could drive the clock, if the app needs one. */
  readonly time?: string | undefined;
}
