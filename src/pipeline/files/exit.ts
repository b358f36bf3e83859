export { hasCode, reasonOf } from '../../catalog/file-errors.js';

export const EXIT = { ok: 0, errors: 1, wrongCall: 2 } as const;

/** Ends a command with a message that is complete as it stands. */
export class CommandError extends Error {
  override readonly name = 'CommandError';

  constructor(
    message: string,
    readonly exitCode: number = EXIT.wrongCall,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
