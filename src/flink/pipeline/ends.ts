// A pipeline's source and sinks, whose messages Flink's connectors carry.
import type { Config } from '../../engine/connections/configure.js';
import { PipelineRecord, type Value } from '../../library/el/record/index.js';
import type { CompiledPipeline, Destination } from '../../pipeline/compile.js';
import type { Flow } from '../../pipeline/flow.js';
import { streamsOf } from '../../pipeline/io/transports.js';
import { messageOf, type NamedRow, type Payload, type Sink } from '../../sdk/index.js';
import { type Configs, configsOf, typeOf } from '../connectors/configs.js';
import { fileEncoder } from '../connectors/file-messages.js';
import { kafkaEncoder } from '../connectors/kafka-messages.js';

export type Entrance = Pick<Flow, 'send' | 'reject'>;

export interface Ends extends Configs {
  /** Sends the record that the values of the source's mapping make. */
  enter(into: Entrance, values: readonly unknown[], file?: string, line?: number): void;
  /** Maps each record that reaches a sink. One that cannot be mapped is an error of that stage. */
  connect(sink: Config<Sink>, take: (message: Payload) => void): void;
}

export function endsOf(pipeline: CompiledPipeline, destinations: readonly Destination[], usesSource: boolean): Ends {
  const { flow } = pipeline;
  const fail = (error: unknown): never => {
    throw error;
  };
  const streams = streamsOf(pipeline, { destinations, usesSource, fail });
  return {
    ...configsOf(streams),
    enter(into, values, file, line) {
      let root: Value;
      try {
        root = streams.rootOf(values);
      } catch (error) {
        return into.reject(error, undefined, file, line);
      }
      into.send(new PipelineRecord(root, '', flow.origin.name), file, line);
    },
    connect(sink, take) {
      const encode = typeOf(sink) === 'kafka' ? kafkaEncoder(sink) : fileEncoder(sink).encode;
      streams.on(sink.stream, (event) => {
        try {
          take(encode(event as NamedRow));
        } catch (cause) {
          throw new Error(`${sink.title}: ${messageOf(cause)}`, { cause });
        }
      });
    },
  };
}
