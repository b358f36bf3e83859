import type { RunFacts } from '../../library/el/scope.js';
import type { Type } from '../../sdk/index.js';
import type { CompileOptions } from '../api.js';

export interface ExpressionOptions extends Pick<CompileOptions, 'functions' | 'catalog' | 'clock' | 'file' | 'logger'> {
  /** Runtime parameters, read as `${NAME}`. */
  readonly params?: Readonly<Record<string, unknown>>;
  /** What the `pipeline:`, `job:` and `runtime:` functions give. */
  readonly facts?: RunFacts;
}

/** What a record has beside its value. */
export interface RecordHeader {
  readonly id?: string;
  readonly attributes?: Readonly<Record<string, string>>;
  /** By field path, then by name. */
  readonly fieldAttributes?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** The path of the field that the `f:` functions read. */
  readonly field?: string;
}

export interface Expression {
  /** The type of its results, or `any` where only the record can tell. */
  readonly type: Type;
  /** Gives a plain value that shares nothing with the record. Throws a `ProcessingError`. */
  evaluate(value?: unknown, header?: RecordHeader): unknown;
}
