import type { PipelineRecord } from '../library/el/record/index.js';
import type { Codec } from '../runtime/state/packing.js';
import type { Clock } from '../runtime/time/clock.js';
import type { Awaitable } from '../sdk/index.js';
import type { Shape } from './settings/shape.js';

/** Hands a record on. Its owner is then the next stage, so the caller must not read or change it again. */
export type Emit = (record: PipelineRecord) => void;

/** Runs work for a record after its `process` has returned. What the work throws makes an error record of it. */
export type Resume = (work: () => void) => void;

export interface StageContext {
  readonly clock: Clock;
  /** The stage's main output. */
  readonly emit: Emit;
  /** One of the `lanes` that the stage declares. */
  lane(name: string): Emit;
  /** Counts records that end here because the user asked for that. */
  drop(count?: number): void;
  /** For a stage that keeps a record for later, or, given none, for work that belongs to no record. */
  hold(record?: PipelineRecord): Resume;
}

/** What a stage remembers between records, for a server's checkpoints and replacements. */
export interface StageState {
  /** Saved state is loaded only by a stage with the same. */
  readonly signature: string;
  /** Gives plain data and records, or undefined while there is nothing to remember. */
  save(): unknown;
  load(saved: never): void;
  readonly codec?: Codec;
}

export interface Processor {
  readonly state?: StageState;
  /** It has `state` only in case, and what it gives for a record does not depend on any other. */
  readonly isPerRecord?: boolean;
  /** Must emit the record, drop it, hold it or throw. Whatever it throws makes an error record. */
  process(record: PipelineRecord): void;
  /** Runs when the input ends, before the same call on later stages. */
  end?(): void;
  /** Runs once, however the run ended. */
  release?(): void;
}

export interface StageOptions<Settings> {
  /** The key that chooses this stage in a pipeline. */
  readonly key: string;
  readonly description: string;
  readonly settings: Shape<Settings>;
  /** Its outputs. The default is only the main one, whose name is `''`. */
  lanes?(settings: Settings): readonly string[];
  /** Outputs whose records count as dropped if no stage reads them. Any other must be read. */
  readonly spareLanes?: readonly string[];
  /** Whether it is there to keep values from being seen. */
  hides?(settings: Settings): boolean;
  /** The code of its error records, where StreamSets has one. */
  readonly errorCode?: string;
  /** What this throws is a compile error at the stage. */
  build(settings: Settings, ctx: StageContext): Awaitable<Processor>;
}

export type StageKind = StageOptions<unknown>;

/** A kind of processor. List it in stages/index.ts. */
export function stage<Settings>(options: StageOptions<Settings>): StageKind {
  return options as StageKind;
}

/** A stage that changes each record in place and passes it on. */
export function editor<Settings>(
  options: Omit<StageOptions<Settings>, 'build' | 'lanes'> & {
    edit(settings: Settings, ctx: Pick<StageContext, 'clock'>): Awaitable<(record: PipelineRecord) => void>;
  },
): StageKind {
  return stage({
    ...options,
    async build(settings, ctx) {
      const edit = await options.edit(settings, ctx);
      const { emit } = ctx;
      return {
        process(record) {
          edit(record);
          emit(record);
        },
      };
    },
  });
}

/** A failure that may have come after the stage had counted the record. */
export class LateError extends Error {}

/** A record error with a code of its own. */
export class RecordError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}
