import { describeFault } from '../../catalog/file-errors.js';
import { displayPath } from '../../catalog/paths.js';

/** A table's files, or the warehouse, could not be read or written. Its message is ready for a terminal. */
export class TableError extends Error {
  override readonly name = 'TableError';
}

export function inFile(file: string, error: unknown, linesBefore?: () => number): TableError {
  if (error instanceof TableError) return error;
  return new TableError(describeFault(displayPath(file) || '.', error, linesBefore), { cause: error });
}
