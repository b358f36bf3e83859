import type { Source, Span } from '../plan/diagnostic.js';
import { ProcessingError } from '../runtime/errors/error-record.js';
import { placesIn } from '../runtime/host.js';
import { messageOf } from '../sdk/index.js';

/** For one input that failed outside any app. With a `culprit`, the error wraps what that threw. */
export function failureAt(
  source: Source,
  error: unknown,
  input: unknown,
  culprit?: { readonly name: string; readonly span: Span },
): ProcessingError {
  return new ProcessingError([
    {
      message: messageOf(error),
      input,
      stream: undefined,
      query: undefined,
      function: culprit?.name,
      place: culprit && placesIn(source)(culprit.span),
      time: undefined,
      cause: culprit && error instanceof Error ? error.cause : error,
    },
  ]);
}
