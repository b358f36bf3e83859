import { sink, source } from '../../sdk/index.js';
import type { Position } from './offsets.js';
import { readSinkOptions, readSourceOptions, SINK_OPTIONS, SOURCE_OPTIONS } from './options.js';
import type { KafkaReader } from './reader.js';

export const kafkaSource = source<typeof SOURCE_OPTIONS, KafkaReader, Position>({
  name: 'kafka',
  description: 'Reads Kafka topics as a member of a consumer group, and commits offsets once results are safe.',
  options: SOURCE_OPTIONS,
  ignores: ['threading.option', 'is.binary.message', 'enable.async.commit'],
  mapping: 'json',
  check: readSourceOptions,
  open: async ({ options }) => (await import('./reader.js')).KafkaReader.open(readSourceOptions(options)),
  run: (ctx) => ctx.state.run(ctx),
  commit: ({ state }, position) => state.commit(position),
  close: (reader) => reader.close(),
});

export const kafkaSink = sink({
  name: 'kafka',
  description: 'Writes each event to a Kafka topic, and waits until all replicas in sync have it.',
  options: SINK_OPTIONS,
  ignores: ['is.binary.message', 'is.synchronous'],
  varying: { topic: String, key: String, 'partition.no': String },
  batchSize: 10_000,
  check: readSinkOptions,
  open: async ({ options }) => (await import('./writer.js')).KafkaWriter.open(readSinkOptions(options)),
  send: (ctx, messages) => ctx.state.send(ctx, messages),
  close: (writer) => writer.close(),
});
