import type { Definition } from '../sdk/index.js';
import { delimitedFormats } from './csv/index.js';
import { jsonFormats } from './json/index.js';
import { logSink } from './log.js';
import { parquetFormats } from './parquet/index.js';

/** The built-in formats, sources and sinks. */
export const connectors: Definition[] = [...delimitedFormats, ...jsonFormats, ...parquetFormats, logSink];
