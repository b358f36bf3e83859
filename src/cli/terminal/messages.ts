import { printable } from '../../catalog/marked-line.js';
import { STDERR, writeFully } from '../../pipeline/files/descriptors.js';
import type { Logger, LogLevel } from '../../sdk/index.js';
import { styled } from './text.js';

const ERASE_LINE = '\r\x1b[K';

let statusShown = false;

function toStandardError(text: string): void {
  try {
    writeFully(STDERR, text);
  } catch {
    // There is nowhere left to say so, and the exit code still tells.
  }
}

/** Shows one line on a terminal until the next status or message. */
export function showStatus(text: string): void {
  toStandardError(ERASE_LINE + text);
  statusShown = true;
}

export function clearStatus(): void {
  if (statusShown) toStandardError(ERASE_LINE);
  statusShown = false;
}

function print(label: string, text: string): void {
  clearStatus();
  toStandardError(`${label}${printable(text)}\n`);
}

export function printMessage(text: string): void {
  print('', text);
}

export function printError(text: string): void {
  print(`${styled(STDERR, 'red', 'error')}: `, text);
}

const logAt = (level: LogLevel) => (message: string) => print(`${styled(STDERR, 'dim', level)}: `, message);

/** Shows every level: whatever an app logs from the command line, someone asked to see. */
export const logger: Logger = {
  debug: logAt('debug'),
  info: logAt('info'),
  warn: logAt('warn'),
  error: logAt('error'),
};
