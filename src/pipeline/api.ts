import type { ExpressionOptions, RecordHeader } from '../engine/expression/api.js';
import type { ErrorRecord } from '../runtime/errors/error-record.js';

/** `params` take the place of the defaults under `parameters:`. */
export type PipelineOptions = ExpressionOptions;

export interface PipelineErrorRecord extends ErrorRecord {
  readonly stage: string;
  readonly code: string;
}

/** What became of the records that reached one stage. */
export interface StageCounts {
  readonly stage: string;
  readonly received: number;
  /** Passed on by any output, or delivered by a destination. */
  readonly passed: number;
  /** Ended by a rule, such as `drop` or `trash`. */
  readonly dropped: number;
  readonly errors: number;
  /** Error records that `onError: discard` ended. */
  readonly discarded: number;
}

export interface Delivery {
  /** The name of the destination stage. */
  readonly destination: string;
  readonly attributes: Readonly<Record<string, string>>;
}

/** A compiled pipeline. The caller stands in for its origin and destinations, so it opens no file. */
export interface Pipeline {
  /** Sends a copy of a value. Listeners have run on return. Throws a `ProcessingError` if the pipeline has stopped. */
  send(value: unknown, header?: Pick<RecordHeader, 'id' | 'attributes'>): void;
  /** Gets what reaches any destination but `trash`. The value is the listener's to keep. Returns a remover. */
  on(listener: (value: unknown, delivery: Delivery) => void): () => void;
  /** Without a handler, error records are thrown from the call that caused them. Returns a remover. */
  onError(handler: (record: PipelineErrorRecord) => void): () => void;
  /** Says that the input has ended: stages give up what they hold, and are released. */
  end(): void;
  counts(): StageCounts[];
}
