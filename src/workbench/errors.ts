export type WorkbenchErrorCode = 'invalid' | 'compile' | 'not-found' | 'conflict' | 'too-large' | 'unavailable';

/** A refusal whose message is ready to show. */
export class WorkbenchError extends Error {
  override readonly name = 'WorkbenchError';

  constructor(
    message: string,
    readonly code: WorkbenchErrorCode = 'invalid',
  ) {
    super(message);
  }
}
