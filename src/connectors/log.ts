import { type LogLevel, sink, toJson } from '../sdk/index.js';
import { rowToJson } from './values/write.js';

const PRIORITIES = ['TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL', 'OFF'] as const;

const LEVELS: Readonly<Record<(typeof PRIORITIES)[number], LogLevel | undefined>> = {
  TRACE: 'debug',
  DEBUG: 'debug',
  INFO: 'info',
  WARN: 'warn',
  ERROR: 'error',
  FATAL: 'error',
  OFF: undefined,
};

export const logSink = sink({
  name: 'log',
  description: "Logs each event, after a prefix that is the app's and the stream's name by default.",
  options: { 'prefix?': 'string', 'priority?': PRIORITIES },
  mapping: 'passThrough',
  batchSize: 1,
  open: ({ app, stream, fields, options }) => ({
    prefix: options.prefix ?? (app === undefined ? stream : `${app} : ${stream}`),
    level: LEVELS[options.priority ?? 'INFO'],
    eventToJson: fields.length > 0 ? rowToJson(fields) : toJson,
  }),
  send({ log, state: { prefix, level, eventToJson } }, messages) {
    if (!level) return;
    for (const { payload, event } of messages) {
      const text = typeof payload === 'string' ? payload : payload === event ? eventToJson(event) : toJson(payload);
      log[level](`${prefix} : ${text}`);
    }
  },
});
