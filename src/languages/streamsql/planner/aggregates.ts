import { type AggregateCall, column } from '../../../plan/expression.js';
import type { IndexedField } from '../../../sdk/index.js';
import { fingerprint } from '../../sql/expressions/fingerprint.js';
import { resolveAggregate } from '../../sql/expressions/resolve.js';
import type { Scope } from '../../sql/expressions/scope.js';

/** Gathers the aggregates that expressions call. Their results follow the columns of the row. */
export class Aggregates {
  readonly calls: AggregateCall[] = [];
  /** The selected field that is being bound, which an aggregate's `init` may ask about. */
  output: Omit<IndexedField, 'type'> | undefined;
  private readonly places = new Map<string, number>();

  constructor(
    private readonly row: Scope,
    private readonly width: number,
  ) {}

  readonly bind: NonNullable<Scope['aggregate']> = (syntax, entries) => {
    const { call, result } = resolveAggregate({ ...this.row, place: 'another aggregate' }, entries, syntax);
    const print = fingerprint(this.row, syntax);
    const outputs = this.output ? [{ ...this.output, type: call.type }] : [];
    const place = this.places.get(print) ?? this.calls.push({ ...call, outputs }) - 1;
    this.places.set(print, place);
    return result(column(this.width + place, call.type));
  };
}
