import type { Definition } from '../sdk/index.js';
import { delimitedFormats } from './csv/index.js';
import { jsonFormats } from './json/index.js';
import { lineFormats } from './lines.js';
import { parquetFormats } from './parquet/index.js';
import { weblog } from './weblog.js';
import { xmlFormats } from './xml/index.js';

/** The built-in formats. Transports are listed apart, since most runs need none. */
export const connectors: Definition[] = [
  ...delimitedFormats,
  ...jsonFormats,
  ...parquetFormats,
  ...xmlFormats,
  ...lineFormats,
  weblog,
];
