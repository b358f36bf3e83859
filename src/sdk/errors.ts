/** Blames one argument of a call. Thrown from `setup`, or where a type is computed, it points at that argument. */
export class ArgumentError extends Error {
  override readonly name = 'ArgumentError';

  constructor(
    readonly parameter: string,
    problem: string,
  ) {
    super(`${parameter} ${problem}`);
  }
}

/** A definition that the engine cannot use. */
export class DefinitionError extends Error {
  override readonly name = 'DefinitionError';
}

/** A value that does not fit its type. */
export class ValueError extends Error {
  override readonly name = 'ValueError';
}

/** The message of anything that was thrown. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** Ends a `switch` that covers every case, so that adding one fails to compile. */
export function unreachable(value: never): never {
  throw new Error(`Unexpected value: ${JSON.stringify(value)}`);
}
