import type { Source } from '../../plan/diagnostic.js';
import { describeValue, messageOf } from '../../sdk/index.js';
import type { ErrorRecord } from '../errors/error-record.js';
import { CallError } from '../errors/failure.js';
import { placesIn } from '../host.js';

const MAX_VALUES_SHOWN = 12;

/** The row that was being worked on when something was thrown. */
export interface FailedRow {
  /** Only the columns that the query reads. */
  readonly values: readonly (readonly [name: string, value: unknown])[];
  readonly origin?: string | undefined;
}

/** Thrown by a function that knows better than the loop around it which row failed. */
export class RowFailure extends Error {
  constructor(
    cause: unknown,
    readonly row: FailedRow,
  ) {
    super(messageOf(cause), { cause });
  }
}

/** What stopped a batch query. Its message is ready for a terminal. */
export class QueryError extends Error {
  override readonly name = 'QueryError';
  /** The function that threw, or gave a result of the wrong type. */
  readonly function: string | undefined;
  /** Where its call stands in the query. */
  readonly place: ErrorRecord['place'];
  /** The row's values, as far as the query reads them. */
  readonly input: Readonly<Record<string, unknown>> | undefined;
  /** Where the row came from, such as `sales.csv:12`. */
  readonly origin: string | undefined;

  constructor(thrown: unknown, source?: Source, atHand: FailedRow = { values: [] }) {
    const cause = thrown instanceof CallError ? thrown.cause : thrown;
    const { values, origin } = cause instanceof RowFailure ? cause.row : atHand;
    const call = thrown instanceof CallError ? thrown.call : undefined;
    const place = call && source?.text ? placesIn(source)(call.span) : undefined;
    const shown = values.slice(0, MAX_VALUES_SHOWN).map(([name, value]) => `${name} = ${describeValue(value)}`);
    if (values.length > shown.length) shown.push('…');
    const row = [origin && ` at ${origin}`, shown.length > 0 && ` with ${shown.join(', ')}`].filter(Boolean).join('');
    const where = place ? `${place.file}:${place.line}:${place.column}: ` : '';
    super(`${where}${messageOf(thrown)}${row && `\n  in the row${row}`}`, {
      cause: cause instanceof RowFailure ? cause.cause : cause,
    });
    this.function = call?.site.name;
    this.place = place;
    this.input = values.length > 0 ? Object.fromEntries(values) : undefined;
    this.origin = origin;
  }
}
