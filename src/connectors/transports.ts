import type { Definition } from '../sdk/index.js';
import { fileTransports } from './file/index.js';
import { httpTransports } from './http/index.js';
import { inMemoryTransports } from './in-memory.js';
import { kafkaSink, kafkaSource } from './kafka/index.js';
import { logSink } from './log.js';
import { mappings } from './mappings/index.js';
import { mqttSink, mqttSource } from './mqtt/index.js';
import { rdbmsStore } from './postgres/index.js';
import { webSocketTransports } from './websocket/index.js';

/** The built-in sources, sinks, mappings and stores. */
export const library: Definition[] = [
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
