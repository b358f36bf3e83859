import { Writable } from 'node:stream';
import { printable } from '../../catalog/marked-line.js';
import { STDERR, writeFully } from '../../pipeline/files/descriptors.js';
import type { Logger, LogLevel } from '../../sdk/index.js';

/** The task manager's log. Node's own stream would hold text back until the event loop turns, which a worker's may never do. */
export const log = new Writable({
  write(bytes, _encoding, done) {
    writeFully(STDERR, bytes);
    done();
  },
});

const logAt = (level: LogLevel) => (message: string) => void log.write(`${level}: ${printable(message)}\n`);

export const logger: Logger = {
  debug: logAt('debug'),
  info: logAt('info'),
  warn: logAt('warn'),
  error: logAt('error'),
};
