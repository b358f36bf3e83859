import { copyValue, type PipelineRecord, type Value } from '../library/el/record/index.js';
import type { Span } from '../plan/diagnostic.js';
import { type ErrorRecord, ProcessingError } from '../runtime/errors/error-record.js';
import type { Clock } from '../runtime/time/clock.js';
import type { PipelineErrorRecord } from './api.js';
import type { RunningStage } from './running-stage.js';

/** The input that the stages are working on. */
export interface Provenance {
  /** The record as the origin made it, if error records are to show that. */
  readonly original: Value | undefined;
  /** The same as JSON, where the origin had that. Parsing it again for an error is cheaper than copying every record. */
  readonly json: string | undefined;
  readonly file: string | undefined;
  readonly line: number | undefined;
}

export interface FlowError extends PipelineErrorRecord, Pick<Provenance, 'file' | 'line'> {
  /** The input is the record as the origin made it, and not as the stage got it. */
  readonly isOriginal?: boolean;
  /** The stage may have counted the record, or passed something on for it, before it failed. */
  readonly isPartlyDone?: boolean;
}

/** Thrown through all the stages by `onError: stop`. */
export class Halt extends ProcessingError {
  constructor(readonly record: FlowError) {
    super([record]);
  }
}

export const NOWHERE: Provenance = { original: undefined, json: undefined, file: undefined, line: undefined };

/** The stages of one run. Records go through one at a time, each to its end before the next starts. */
export class Flow {
  /** The origin first, and each stage after those that it reads. */
  readonly stages: RunningStage[] = [];
  current = NOWHERE;
  /** Gets the error records of a turn when it is over, so that what it throws is not blamed on a stage. */
  onErrors: (records: FlowError[]) => void = () => {};
  /** Hears of a stop that no caller can catch, as when a timer caused it. */
  onHalt: (halt: Halt) => void = () => {};
  private errors: FlowError[] = [];
  private rehearsal: FlowError[] | undefined;
  private halt: Halt | undefined;
  private depth = 0;
  private isReleased = false;

  constructor(
    readonly clock: Clock,
    readonly place: (span: Span) => ErrorRecord['place'],
    private readonly keepsOriginals: boolean,
  ) {}

  get origin(): RunningStage {
    return this.stages[0] as RunningStage;
  }

  /** The flow owns the record from now on. */
  send(record: PipelineRecord, file?: string, line?: number, json?: string): void {
    let original: Value | undefined;
    try {
      if (this.keepsOriginals && json === undefined) original = copyValue(record.value);
    } catch (error) {
      this.reject(error, undefined, file, line);
      return;
    }
    const outer = this.begin({ original, json: this.keepsOriginals ? json : undefined, file, line });
    try {
      this.origin.receive(record);
    } finally {
      this.finish(outer);
    }
  }

  /** Makes an error record of input that the origin could not read. */
  reject(error: unknown, input: unknown, file?: string, line?: number): void {
    this.turn({ original: input as Value, json: undefined, file, line }, () => this.origin.refuse(error));
  }

  end(): void {
    for (const stage of this.stages) this.turn(NOWHERE, () => stage.end());
  }

  release(): void {
    if (this.isReleased) return;
    this.isReleased = true;
    for (const stage of this.stages) stage.release();
  }

  /** Runs work that was put off. It may be called from within a turn, or from a timer. */
  resume(provenance: Provenance, work: () => void): void {
    if (this.halt || this.isReleased) return;
    try {
      this.turn(provenance, work);
    } catch (error) {
      if (this.depth > 0 || !(error instanceof Halt)) throw error;
      this.onHalt(error);
    }
  }

  /** The error records of this work go only `into` the list, and stop nothing. */
  rehearse(into: FlowError[], work: () => void): void {
    this.rehearsal = into;
    try {
      work();
    } finally {
      this.rehearsal = undefined;
    }
  }

  report(record: FlowError): void {
    (this.rehearsal ?? this.errors).push(record);
  }

  stop(record: FlowError): void {
    if (this.rehearsal) return;
    this.halt = new Halt(record);
    throw this.halt;
  }

  private turn(provenance: Provenance, work: () => void): void {
    const outer = this.begin(provenance);
    try {
      work();
    } finally {
      this.finish(outer);
    }
  }

  private begin(provenance: Provenance): Provenance {
    if (this.halt) throw this.halt;
    if (this.isReleased) throw new Error('The pipeline has ended');
    const outer = this.current;
    this.current = provenance;
    this.depth++;
    return outer;
  }

  private finish(outer: Provenance): void {
    this.current = outer;
    if (--this.depth > 0 || this.errors.length === 0) return;
    const { errors } = this;
    this.errors = [];
    this.onErrors(errors);
  }
}
