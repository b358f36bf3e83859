import type { Source } from '../../../plan/diagnostic.js';
import { Environment } from '../expressions/environment.js';
import type { Binding, Scope } from '../expressions/scope.js';
import type { PlanOptions } from './options.js';
import type { Bound } from './outputs.js';

/** What a query can see from where it stands. */
export interface Context {
  readonly env: Environment;
  readonly source: Source;
  readonly options: PlanOptions;
  /** The queries that WITH has named, innermost first. `use` gives a relation with new columns each time. */
  readonly named: readonly { readonly name: string; use(): Bound }[];
  /** The query around a subquery. */
  readonly outer: Scope | undefined;
  /** True if the query's rows may differ each time that it is read, as in a subquery or a recursive step. */
  readonly varies: boolean;
}

export function contextFor(source: Source, options: PlanOptions): Context {
  const env = new Environment(options.catalog, options.parameters, Date.now());
  return { env, source, options, named: [], outer: undefined, varies: false };
}

export function within(context: Context, outer: Scope): Context {
  return { ...context, outer, varies: true };
}

export function scopeOf({ env, outer }: Context, place: string, bindings: readonly Binding[] = []): Scope {
  return { env, outer, place, bindings };
}
