import type { Control } from './canvas.js';
import type { Draft, Field, Json, Span } from './common.js';
import type { Problem } from './editing.js';

/**
 * Names a figure in a deployed app's status: the meter of that `name` in the list `of`. With `emitted` the edge carries
 * what the meter passed on, and with `errors` its error records.
 */
export interface Counter {
  readonly of: 'streams' | 'queries' | 'stages';
  readonly name: string;
  readonly figure: 'count' | 'emitted' | 'errors';
}

export interface DiagramNode {
  /** In a pipeline, the stage's name. In an app, `stream:Trades`, `query:1` and so on. */
  readonly id: string;
  readonly kind:
    | ('stream' | 'table' | 'window' | 'aggregation' | 'trigger' | 'query' | 'source' | 'sink')
    | ('origin' | 'stage' | 'destination');
  readonly label: string;
  /** One short line on what it does. */
  readonly summary: string;
  /** Absent for what the text only implies, such as a pipeline's standard output. */
  readonly span?: Span | undefined;
  readonly fields: readonly Field[];
  /** For a stream: true if no query feeds it, so that a preview or a client must. */
  readonly isInput?: boolean;
  readonly stage?: StageDetails;
}

export interface StageDetails {
  /** Such as `read` or `mask`. */
  readonly key: string;
  /** Its outputs; the main one is `''`. Every stage also has `errors`. */
  readonly lanes: readonly string[];
  /** The form that fits how it is written, and its value in that form. */
  readonly form: Control;
  readonly settings: Json;
  /** The values for `StageKinds.common`. */
  readonly common: Readonly<Record<string, Json>>;
}

export interface DiagramEdge {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  /** The output of a stage that it leaves by. */
  readonly lane?: string;
  /** Absent where no events flow, as in a look-up, or where no meter tells them apart. */
  readonly counter?: Counter | undefined;
}

/** A pipeline has one as long as it is well-formed YAML. An app with errors has no nodes: keep showing the last ones. */
export interface DiagramRequest extends Draft {
  /** Lets the project's functions be called on a sample, to learn the fields of the stages that come after them. */
  readonly isPreviewed?: boolean | undefined;
}

export interface Diagram {
  readonly nodes: readonly DiagramNode[];
  readonly edges: readonly DiagramEdge[];
  readonly problems: readonly Problem[];
}
