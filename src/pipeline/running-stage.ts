import { copyValue, type FieldPath, PipelineRecord, plainValue, type Value } from '../library/el/record/index.js';
import type { Span } from '../plan/diagnostic.js';
import { CallError } from '../runtime/errors/failure.js';
import { messageOf, parseJson } from '../sdk/index.js';
import type { StageCounts } from './api.js';
import { type Flow, type FlowError, Halt, NOWHERE } from './flow.js';
import { type Compiled, SettingError } from './settings/reading.js';
import { type Emit, LateError, type Processor, RecordError, type Resume, type StageContext } from './stage.js';

/** Every stage has this output beside its own. If a stage reads it, error records go there and are not reported. */
export const ERROR_LANE = 'errors';

/** The settings that all stages have. */
export interface Policy {
  readonly required: readonly FieldPath[];
  readonly preconditions: readonly Compiled<boolean>[];
  readonly onError: 'report' | 'discard' | 'stop';
}

/** Sees what a stage does. It must not change the records. */
export interface Observer {
  enter?(record: PipelineRecord): void;
  drop?(): void;
  fail?(message: string): void;
}

/** One output of a stage. */
export class Lane {
  count = 0;
  readonly readers: RunningStage[] = [];
  /** They see each record before the readers do, and must not change it. */
  readonly watchers: Emit[] = [];

  constructor(
    readonly owner: RunningStage,
    readonly name: string,
  ) {}

  /** What `from` calls it. */
  get label(): string {
    return this.name === '' ? this.owner.name : `${this.owner.name}.${this.name}`;
  }

  readonly emit: Emit = (record) => {
    const { readers, watchers } = this;
    for (let index = 0; index < watchers.length; index++) watchers[index]?.(record);
    const last = readers.length - 1;
    if (last < 0) return this.owner.drop();
    this.count++;
    this.owner.hasEmitted = true;
    for (let index = 0; index < last; index++) readers[index]?.receive(record.copy());
    readers[last]?.receive(record);
  };
}

/** A processor with what all stages share around it: checks, the error policy and counts. */
export class RunningStage implements StageContext {
  readonly lanes: Lane[];
  readonly errorLane = new Lane(this, ERROR_LANE);
  readonly observers: Observer[] = [];
  processor: Processor = { process: (record) => this.emit(record) };
  /** For the record, or the put-off work, that is at hand. */
  hasEmitted = false;
  private readonly hasChecks: boolean;
  private received = 0;
  private dropped = 0;
  private errors = 0;
  private discarded = 0;

  constructor(
    private readonly flow: Flow,
    readonly name: string,
    readonly kind: { readonly key: string; readonly errorCode?: string },
    readonly span: Span,
    readonly policy: Policy,
    lanes: readonly string[],
  ) {
    this.lanes = lanes.map((each) => new Lane(this, each));
    this.hasChecks = policy.required.length + policy.preconditions.length > 0;
  }

  get clock() {
    return this.flow.clock;
  }

  get isOrigin(): boolean {
    return this.flow.origin === this;
  }

  get emit(): Emit {
    return this.lane('');
  }

  lane(name: string): Emit {
    return (this.lanes.find((lane) => lane.name === name) as Lane).emit;
  }

  drop(count = 1): void {
    this.dropped += count;
    for (const observer of this.observers) observer.drop?.();
  }

  hold(record?: PipelineRecord): Resume {
    const provenance = record ? this.flow.current : NOWHERE;
    return (work) => this.flow.resume(provenance, () => this.attempt(work, record));
  }

  /** Gives a destination its work. */
  connect(process: Emit): void {
    this.processor = { process };
  }

  receive(record: PipelineRecord): void {
    this.received++;
    this.hasEmitted = false;
    try {
      for (let index = 0; index < this.observers.length; index++) this.observers[index]?.enter?.(record);
      if (this.hasChecks) this.check(record);
      this.processor.process(record);
    } catch (error) {
      this.fail(error, record);
    }
  }

  /** For input that never became a record. */
  refuse(error: unknown): void {
    this.received++;
    this.fail(error, undefined);
  }

  end(): void {
    this.attempt(() => this.processor.end?.(), undefined);
  }

  release(): void {
    this.processor.release?.();
  }

  counts(): StageCounts {
    const { name, received, dropped, errors, discarded, lanes } = this;
    const passed =
      lanes.length > 0 ? lanes.reduce((sum, { count }) => sum + count, 0) : received - dropped - errors - discarded;
    return { stage: name, received, passed, dropped, errors, discarded };
  }

  private attempt(work: () => void, record: PipelineRecord | undefined): void {
    this.hasEmitted = false;
    try {
      work();
    } catch (error) {
      this.fail(error, record);
    }
  }

  private check(record: PipelineRecord): void {
    const { required, preconditions } = this.policy;
    if (required.some((path) => path.get(record) === undefined)) {
      const missing = required.filter((path) => path.get(record) === undefined).map(({ text }) => text);
      throw new RecordError('CONTAINER_0050', `the record lacks a required field: ${missing.join(', ')}`);
    }
    let unmet: string[] | undefined;
    try {
      for (const { evaluate, text } of preconditions) if (!evaluate(record)) unmet = [...(unmet ?? []), text];
    } catch (error) {
      throw Object.assign(error as SettingError, { code: 'CONTAINER_0052' });
    }
    if (unmet) throw new RecordError('CONTAINER_0051', `a precondition is not met: ${unmet.join(', ')}`);
  }

  private fail(error: unknown, record: PipelineRecord | undefined): void {
    if (error instanceof Halt) throw error;
    for (const observer of this.observers) observer.fail?.(messageOf(error));
    if (this.policy.onError === 'discard') {
      this.discarded++;
      return;
    }
    this.errors++;
    const { json, original = json === undefined ? undefined : (parseJson(json, false) as Value) } = this.flow.current;
    const value = original === undefined ? record?.value : original;
    const isPartlyDone = this.hasEmitted || error instanceof LateError;
    const described = {
      ...this.describe(error, value),
      isOriginal: original !== undefined,
      isPartlyDone,
    };
    if (this.policy.onError === 'stop') this.flow.stop(described);
    if (this.errorLane.readers.length === 0 || described.input === undefined) {
      this.flow.report(described);
      return;
    }
    const failed = (record ?? new PipelineRecord(null)).copy(copyValue(value ?? null));
    failed.failure = { code: described.code, message: described.message, stage: this.name, time: this.clock.now() };
    this.errorLane.emit(failed);
  }

  private describe(error: unknown, value: Value | undefined): FlowError {
    const { file, line } = this.flow.current;
    const inner = error instanceof SettingError ? error.cause : error;
    const hasCode = (error instanceof RecordError || error instanceof SettingError) && 'code' in error;
    return {
      message: messageOf(error),
      code: hasCode ? String(error.code) : (this.kind.errorCode ?? 'RECORD_ERROR'),
      input: shown(value),
      stage: this.name,
      stream: undefined,
      query: undefined,
      function: inner instanceof CallError ? inner.call.site.name : undefined,
      place: this.flow.place(error instanceof SettingError ? error.span : this.span),
      time: this.clock.now(),
      cause: inner instanceof CallError ? inner.cause : inner,
      file,
      line,
    };
  }
}

/** Nothing for a value that nests too deep to copy. */
function shown(value: Value | undefined): unknown {
  try {
    return value === undefined ? undefined : plainValue(value);
  } catch {
    return undefined;
  }
}
