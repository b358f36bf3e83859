import { statSync } from 'node:fs';
import path from 'node:path';
import { isTailing, type SinkOptions, type SourceOptions } from '../../connectors/file/options.js';
import { pathOf } from '../../connectors/file/paths.js';
import type { Config } from '../../engine/connections/configure.js';
import { decoderFor } from '../../engine/connections/decoding.js';
import { CompileError } from '../../plan/compile-error.js';
import type { Diagnostic, Source, Span } from '../../plan/diagnostic.js';
import type { FileSink, KafkaSink, KafkaSource } from '../job.js';
import { locationOf, outputLocation } from '../locations.js';
import { type Configs, typeOf } from './configs.js';
import { KAFKA_PROPERTY, kafkaSink, kafkaSource } from './kafka-settings.js';

/** Flink's connectors for some sources and sinks. `connector` is a position among the sources, or among the sinks. */
export interface Counterparts {
  readonly files: { name: string; path: string; location: string; connector: number }[];
  readonly topics: { stream: string; connector: number; source: KafkaSource }[];
  readonly sinks: { stream: string; connector: number; sink: FileSink | KafkaSink }[];
}

export interface Owner {
  readonly text: Source;
  readonly job: string;
  readonly resumes: boolean;
  /** What else of it has no counterpart. */
  readonly refusals: readonly Diagnostic[];
}

export function noCounterpart(what: string, span: Span, flag: string): Diagnostic {
  const hint = `Replace it with ${flag}, or go through Kafka.`;
  return { code: 'no-flink-connector', message: `Flink has no counterpart of ${what}`, span, hint };
}

/** Refuses, all in one error, whatever none of Flink's connectors can stand in for. */
export function counterpartsOf({ sources, sinks }: Configs, { text, job, resumes, refusals }: Owner): Counterparts {
  const found: Counterparts = { files: [], topics: [], sinks: [] };
  const problems: Diagnostic[] = [];

  for (const [connector, config] of sources.entries()) {
    const { stream, settings, context } = config;
    const { properties } = decoderFor(config.mapping);
    const lack = lackOfSource(config, properties);
    if (lack) problems.push(noCounterpart(lack, settings.span, `--input ${stream}=FILE`));
    else if (typeOf(config) === 'kafka')
      found.topics.push({ stream, connector, source: kafkaSource(context.options, properties.length > 0) });
    else {
      const file = pathOf(String(context.options['file.uri']));
      if (statSync(file, { throwIfNoEntry: false })?.isFile())
        found.files.push({ name: stream, path: file, location: locationOf(file), connector });
      else problems.push({ code: 'connector', message: `There is no file ${file}`, span: settings.span });
    }
  }
  for (const [connector, config] of sinks.entries()) {
    const { id, stream, settings, context } = config;
    const lack = lackOfSink(config);
    if (lack) problems.push(noCounterpart(lack, settings.span, `--output ${stream}=FOLDER`));
    else if (typeOf(config) === 'kafka')
      found.sinks.push({ stream, connector, sink: kafkaSink(context.options, job, id) });
    else {
      const file = pathOf(String(context.options['file.uri']));
      const folder = outputLocation(`the file sink of ${stream}`, file, resumes);
      const sink = { type: 'Files', folder, suffix: path.extname(file) } as const;
      found.sinks.push({ stream, connector, sink });
    }
  }
  problems.push(...refusals);
  if (problems.length > 0) throw new CompileError(text, problems);
  return found;
}

function lackOfSource(config: Config, properties: readonly string[]): string | undefined {
  const type = typeOf(config);
  if (type !== 'file' && type !== 'kafka') return `the ${config.entry.name} source`;
  const unknown = properties.find((name) => type === 'file' || !KAFKA_PROPERTY.test(name));
  if (unknown !== undefined) return `trp:${unknown} in a ${type} source`;
  if (type === 'kafka') return undefined;
  const options = config.context.options as SourceOptions;
  if (options['dir.uri'] !== undefined) return 'a file source that watches a folder';
  if (isTailing(options)) return "a file source that follows its file, as one does without tailing='false'";
  return /^(move|delete)$/.test(options['action.after.process'] ?? '')
    ? 'a file source that clears its file away'
    : undefined;
}

function lackOfSink(config: Config): string | undefined {
  const type = typeOf(config);
  if (type !== 'file' && type !== 'kafka') return `the ${config.entry.name} sink`;
  // Sinks run after all stages, so nothing can come back from them.
  if (config.settings.options.get('on.error')?.toUpperCase() === 'STREAM') return "a sink with on.error='STREAM'";
  if (type === 'kafka') return undefined;
  const options = config.context.options as SinkOptions;
  if (options['file.uri'].includes('{{')) return 'a file sink whose path varies with the event';
  return options.append === false ? 'a file sink that replaces its file' : undefined;
}
