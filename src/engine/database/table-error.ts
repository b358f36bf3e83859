import { getSystemErrorMap } from 'node:util';
import { displayPath } from '../../catalog/paths.js';
import { FormatError, messageOf } from '../../sdk/index.js';

/** A table's files, or the warehouse, could not be read or written. Its message is ready for a terminal. */
export class TableError extends Error {
  override readonly name = 'TableError';
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

/** "no such file or directory", without the name of the system call. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const errno = 'syscall' in error && 'errno' in error ? Number(error.errno) : 0;
  return getSystemErrorMap().get(errno)?.[1] ?? error.message;
}

/** What went wrong with a file, led by its name. `lineOffset` gives the lines before the piece that was being read. */
export function inFile(file: string, error: unknown, lineOffset = (): number => 0): TableError {
  if (error instanceof TableError) return error;
  const message = hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')
    ? `${messageOf(error)}. Name its encoding with --encoding, such as windows-1252 or utf-16le`
    : reasonOf(error);
  const line = error instanceof FormatError && error.line !== undefined ? `:${error.line + lineOffset()}` : '';
  return new TableError(`${displayPath(file)}${line}: ${message}`, { cause: error });
}
