import type { Catalog } from '../../catalog/catalog.js';
import type { PipelineRecord, Value } from '../../library/el/record/index.js';
import type { RunFacts, Scope } from '../../library/el/scope.js';
import type { Clock } from '../../runtime/time/clock.js';
import type { Logger, Long, Type } from '../../sdk/index.js';

/** What all the expressions of one pipeline share. */
export interface SettingsOptions {
  /** The user's functions over the shared built-ins, as `catalogFor` gives them. */
  readonly catalog: Catalog;
  /** Runtime parameters, read as `${NAME}`. */
  readonly params?: Readonly<Record<string, unknown>>;
  readonly clock?: Clock;
  readonly logger?: Logger;
  readonly facts?: RunFacts;
}

/** What each `as` gives. Only `field` can be null. */
export interface Results {
  /** Ready for `FieldPath.set`: it carries its type, and shares no mutable part with anything. */
  field: Value;
  string: string;
  bool: boolean;
  int: number;
  long: Long;
  double: number;
}

export interface SettingUse<As extends keyof Results> {
  /** The result is coerced to this by EL's rules. */
  readonly as: As;
  /** `'nothing'` refuses `record:`, `drift:` and `f:` functions, and `'record'` refuses `f:`. */
  readonly reads: 'nothing' | 'record' | 'field';
  /** Names beside the parameters, such as the Field Mapper's `fields`. Their values come in `Scope.variables`. */
  readonly variables?: readonly string[];
}

export interface Setting<Result> {
  /** The result's type before `as`, or `any` where only the record can tell. */
  readonly type: Type;
  /** True if it is the same every time, as plain text is. */
  readonly constant: boolean;
  /** Whether it reads `Scope.time`, so that a stage need not ask the clock for nothing. */
  readonly readsTime: boolean;
  /** The names of the functions that it calls. */
  readonly calls: readonly string[];
  /** Throws a `CallError`, whose `call` has the function's name and its span in the text, or a `ValueError`. */
  evaluate(record: PipelineRecord, scope?: Scope): Result;
}
