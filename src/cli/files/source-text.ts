import { readFileSync } from 'node:fs';
import { STDIN } from '../../pipeline/files/descriptors.js';
import { CommandError, hasCode, reasonOf } from '../exit.js';

export function isSqlFile(file: string): boolean {
  return /\.sql$/i.test(file);
}

export function isPipelineFile(file: string): boolean {
  return /\.(ya?ml|json)$/i.test(file);
}

/** The text of an app or a script. `-` is standard input. */
export function readText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file === '-' ? STDIN : file));
  } catch (error) {
    const reason = hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')
      ? `${isSqlFile(file) ? 'a script' : isPipelineFile(file) ? 'a pipeline' : 'an app'} must be saved as UTF-8. --encoding is only for data`
      : reasonOf(error);
    throw new CommandError(`cannot read ${file === '-' ? 'standard input' : file}: ${reason}`);
  }
}
