import type { Span } from '../../plan/diagnostic.js';

/** One event that could not be processed. The app goes on without it. */
export interface ErrorRecord {
  readonly message: string;
  /** The event's attributes, as far as they were still known. For a bad send, what was sent. */
  readonly input: unknown;
  /** The stream that the event came from. */
  readonly stream: string | undefined;
  /** The query that failed: its name, or else its number in the app. */
  readonly query: string | undefined;
  /** For a server: the part of the app that failed, where others have had the event. */
  readonly recipient?: string;
  /** The function that threw, or gave a result of the wrong type. */
  readonly function: string | undefined;
  /** Where the failing call or query stands in the app's text. */
  readonly place:
    | { readonly file: string; readonly line: number; readonly column: number; readonly span: Span }
    | undefined;
  readonly time: number | undefined;
  /** What was thrown. */
  readonly cause: unknown;
}

/** Thrown with the error records that no handler took. */
export class ProcessingError extends Error {
  override readonly name = 'ProcessingError';

  constructor(readonly records: readonly ErrorRecord[]) {
    const [first] = records;
    const where = first?.place ? `${first.place.file}:${first.place.line}:${first.place.column}: ` : '';
    const more = records.length > 1 ? ` (and ${records.length - 1} more)` : '';
    super(`${where}${first?.message}${more}`, { cause: first?.cause });
  }
}

/** One error that loses none of these. */
export function combineErrors(errors: readonly unknown[]): unknown {
  if (errors.length === 1) return errors[0];
  return errors.every((error) => error instanceof ProcessingError)
    ? new ProcessingError(errors.flatMap((error) => error.records))
    : new AggregateError(errors, `${errors.length} errors`);
}
