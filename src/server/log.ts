import { destination, pino, stdTimeFunctions } from 'pino';
import { printable } from '../catalog/marked-line.js';
import type { LogLevel } from '../sdk/index.js';
import type { Secrets } from './secrets.js';

/** Fields are for names and numbers. Only the message is searched for secrets. */
export type Log = (level: LogLevel, message: string, fields?: Readonly<Record<string, string | number>>) => void;

/** Writes a line of JSON to standard error for each message. */
export function jsonLog(least: LogLevel, secrets: Secrets): Log {
  const logger = pino(
    {
      level: least,
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      // JSON leaves some control characters as they are, and a terminal would obey them.
      hooks: { streamWrite: printable },
    },
    // A log that cannot be written, as on a full disk, must not end the server.
    destination({ dest: 2, sync: true, maxLength: 2 ** 24 }).on('error', () => {}),
  );
  return (level, message, fields = {}) => {
    if (logger.isLevelEnabled(level)) logger[level](fields, '%s', secrets.hide(message));
  };
}
