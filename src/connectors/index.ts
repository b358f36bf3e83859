import type { Definition } from '../sdk/index.js';
import { delimitedFormats } from './csv/index.js';
import { fileTransports } from './file/index.js';
import { httpTransports } from './http/index.js';
import { inMemoryTransports } from './in-memory.js';
import { jsonFormats } from './json/index.js';
import { kafkaSink, kafkaSource } from './kafka/index.js';
import { lineFormats } from './lines.js';
import { logSink } from './log.js';
import { mappings } from './mappings/index.js';
import { mqttSink, mqttSource } from './mqtt/index.js';
import { parquetFormats } from './parquet/index.js';
import { rdbmsStore } from './postgres/index.js';
import { weblog } from './weblog.js';
import { webSocketTransports } from './websocket/index.js';
import { xmlFormats } from './xml/index.js';

/** The built-in formats, sources and sinks. */
export const connectors: Definition[] = [
  ...delimitedFormats,
  ...jsonFormats,
  ...parquetFormats,
  ...xmlFormats,
  ...lineFormats,
  weblog,
  ...mappings,
  logSink,
  ...inMemoryTransports,
  ...fileTransports,
  ...httpTransports,
  ...webSocketTransports,
  kafkaSource,
  kafkaSink,
  mqttSource,
  mqttSink,
  rdbmsStore,
];
