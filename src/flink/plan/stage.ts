import type { AppPlan } from '../../plan/app.js';
import type { Expr } from '../../plan/expression.js';

/** Which of a stage's shards gets a row. */
export type Route =
  /** Any one will do, and need not be the same for like rows. */
  | { readonly kind: 'any' }
  /**
   * Rows whose keys are equal meet, whichever of the stage's inputs they come from. The keys read the input's own
   * columns, and are deterministic. A row whose key fails may go anywhere: the stage makes its error record.
   */
  | { readonly kind: 'key'; readonly keys: readonly Expr[] }
  | { readonly kind: 'all' }
  /** The stage has one shard. */
  | { readonly kind: 'one' };

export interface StageInput {
  /** A stream, or a table that is filled before the first event. */
  readonly name: string;
  readonly route: Route;
  /** Whether rows come from outside the app. */
  readonly external: boolean;
  /** The positions of the earlier stages that rows come from. */
  readonly from: readonly number[];
  /** True if the rows that stem from one outside event are one chunk, and must enter by one `sendBatch`. */
  readonly chunked: boolean;
}

/**
 * A part of an app that each shard runs by itself, on the app's clock. Each shard must start at the time of the app's
 * first event, since the periods of rate limits, triggers and `@purge` run from there.
 *
 * Between stages, a row's place in the order is that of the outside event that caused it. No timer's rows pass from
 * one stage to another, and the rows that one outside event causes reach a stage from one shard, through one input.
 */
export interface Stage {
  /** The stage as an app of its own, with no sources or sinks. */
  readonly plan: AppPlan;
  readonly inputs: readonly StageInput[];
  /** The streams and named windows that it writes to. Their listeners also hear what enters by an input. */
  readonly outputs: readonly string[];
  readonly placement:
    | { readonly kind: 'stateless' | 'keyed' }
    /** One shard, and so one task. */
    | { readonly kind: 'single'; readonly reason: string };
}
