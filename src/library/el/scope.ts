import type { FoundField, PipelineRecord, Value } from './record/index.js';

/** What the `drift:` functions remember. A rule keeps one, and gives it to its condition and to its alert text. */
export class DriftMemory {
  readonly seen = new Map<string, string | null>();
  /** The latest change, for `alert:info()`. */
  info = '';
}

/** What an expression can read beside the record. A stage may keep one and change it between evaluations. */
export interface Scope {
  /** The field that `f:` functions read. */
  field?: FoundField;
  /** What `time:now()` and `YYYY()` give, in epoch milliseconds. By default the clock is read. */
  time?: number;
  /** By default each expression has its own. */
  drift?: DriftMemory;
  /** The values of the setting's `variables`, in their order. */
  variables?: readonly Value[];
}

/** What stays the same for a whole run. A fact that is left out reads as `UNDEFINED`. */
export interface RunFacts {
  readonly pipeline?: Facts & { readonly title?: string; readonly version?: string };
  readonly job?: Facts;
  /** The properties of `runtime:conf`. */
  readonly configuration?: Readonly<Record<string, string>>;
  /** Where `runtime:loadResource` looks. By default, the current folder. */
  readonly resourcesFolder?: string;
}

/** What EL supplies to its own functions as `attributes`. */
export type Surroundings = readonly [record: PipelineRecord, scope: Scope, own: OwnState];

/** What lasts as long as one compiled expression. */
export interface OwnState {
  readonly facts: RunFacts;
  readonly drift: DriftMemory;
  /** When it was compiled, which stands in for a start time that the facts lack. */
  readonly startTime: number;
}

export function surroundings(supplied: readonly unknown[]): Surroundings {
  return supplied as Surroundings;
}

interface Facts {
  readonly id?: string;
  readonly name?: string;
  readonly user?: string;
  readonly startTime?: Date;
}
