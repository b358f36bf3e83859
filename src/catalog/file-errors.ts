import { getSystemErrorMap } from 'node:util';
import { FormatError } from '../sdk/index.js';

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

/** "no such file or directory", without the name of the system call. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (hasCode(error, 'EISDIR')) return 'it is a folder';
  const errno = 'syscall' in error && 'errno' in error ? Number(error.errno) : 0;
  return getSystemErrorMap().get(errno)?.[1] ?? error.message;
}

/** A fault of a file, led by its place. `linesBefore` counts those that the reader was not shown. */
export function describeFault(file: string, error: unknown, linesBefore = (): number => 0): string {
  const isEncoding = hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA');
  const hint = isEncoding ? '. Name its encoding with --encoding, such as windows-1252 or utf-16le' : '';
  const line = error instanceof FormatError && error.line !== undefined ? `:${error.line + linesBefore()}` : '';
  return `${file}${line}: ${reasonOf(error)}${hint}`;
}
