import type { Field } from '../sdk/index.js';
import type { Expr } from './expression.js';

/** One stream that a step listens to. In `filter`, columns are the offered event, and earlier events are `bound`. */
export type Operand = { readonly source: string; readonly filter: Expr | undefined } & (
  | { readonly kind: 'event'; readonly slot: number }
  /** Without a `duration` it stands beside an event in an `and`, and lasts until that event comes. */
  | { readonly kind: 'absence'; readonly duration: number | undefined }
);

export type PatternStep =
  /** Collects `min` to `max` events; a plain step has 1 for both. `max` may be infinite. */
  | { readonly kind: 'count'; readonly operands: readonly [Operand]; readonly min: number; readonly max: number }
  | { readonly kind: 'absence'; readonly operands: readonly [Operand] }
  | { readonly kind: 'and' | 'or'; readonly operands: readonly [Operand, Operand] };

/** Steps `first` to `last`, both included, start again each time a partial match passes `last`. */
export interface Repeat {
  readonly first: number;
  readonly last: number;
}

export interface PatternInput {
  readonly kind: 'pattern';
  /** True for a sequence, whose events must be adjacent. */
  readonly contiguous: boolean;
  readonly steps: readonly PatternStep[];
  /** One for each `every`. They may nest. */
  readonly repeats: readonly Repeat[];
  readonly within: number | undefined;
  /** The reference that each slot has in the query, or its stream's name. */
  readonly slots: readonly string[];
  /** The row that a match gives to the selection: `bound` nodes, one for each of `fields`. */
  readonly captures: readonly Expr[];
  readonly fields: readonly Field[];
}

/** Whether a reference can stand for more than one event. */
export function collectsSeveral({ steps }: PatternInput, slot: number): boolean {
  const isOwner = (operand: Operand): boolean => operand.kind === 'event' && operand.slot === slot;
  return steps.some((step) => step.kind === 'count' && step.max > 1 && step.operands.some(isOwner));
}
