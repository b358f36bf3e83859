import { statSync } from 'node:fs';
import path from 'node:path';
import { isTailing, type SinkOptions, type SourceOptions } from '../../connectors/file/options.js';
import { pathOf } from '../../connectors/file/paths.js';
import type { Config } from '../../engine/connections/configure.js';
import { decoderFor } from '../../engine/connections/decoding.js';
import type { FileSink, KafkaSink, KafkaSource } from '../../flink/job.js';
import type { AppPlan } from '../../plan/app.js';
import { CompileError } from '../../plan/compile-error.js';
import type { Diagnostic, Source, Span } from '../../plan/diagnostic.js';
import { configsOf } from './connectors.js';
import { KAFKA_PROPERTY, kafkaSink, kafkaSource } from './kafka-settings.js';
import { locationOf, outputLocation } from './locations.js';
import type { InputPath, WriterWork } from './work.js';

/** Flink's connectors for an app's own sources and sinks. */
export interface Counterparts {
  readonly files: InputPath[];
  readonly topics: { readonly stream: string; readonly connector: number; readonly source: KafkaSource }[];
  readonly sinks: {
    readonly stream: string;
    readonly kind: string;
    readonly sink: FileSink | KafkaSink;
    readonly work: WriterWork;
  }[];
}

/** Refuses, all in one error, each source, sink and store that none of Flink's connectors can stand in for. */
export function counterpartsOf(plan: AppPlan, text: Source, job: string, resumes: boolean): Counterparts {
  const found: Counterparts = { files: [], topics: [], sinks: [] };
  const problems: Diagnostic[] = [];
  const refuse = (what: string, span: Span, flag: string): void => {
    const hint = `Replace it with ${flag}, or go through Kafka.`;
    problems.push({ code: 'no-flink-connector', message: `Flink has no counterpart of ${what}`, span, hint });
  };

  for (const [connector, config] of configsOf(plan, plan.sources).entries()) {
    const { stream, settings, context } = config;
    const { properties } = decoderFor(config.mapping);
    const lack = lackOfSource(config, properties);
    if (lack) refuse(lack, settings.span, `--input ${stream}=FILE`);
    else if (typeOf(config) === 'kafka')
      found.topics.push({ stream, connector, source: kafkaSource(context.options, properties.length > 0) });
    else {
      const file = pathOf(String(context.options['file.uri']));
      if (statSync(file, { throwIfNoEntry: false })?.isFile())
        found.files.push({ name: stream, path: file, location: locationOf(file), connector });
      else problems.push({ code: 'connector', message: `There is no file ${file}`, span: settings.span });
    }
  }
  for (const [connector, config] of configsOf(plan, plan.sinks).entries()) {
    const { id, stream, settings, context } = config;
    const lack = lackOfSink(config);
    if (lack) refuse(lack, settings.span, `--output ${stream}=FOLDER`);
    else if (typeOf(config) === 'kafka')
      found.sinks.push({ stream, kind: 'write Kafka', sink: kafkaSink(context.options, job, id), work: { connector } });
    else {
      const file = pathOf(String(context.options['file.uri']));
      const folder = outputLocation(`the file sink of ${stream}`, file, resumes);
      const sink = { type: 'Files', folder, suffix: path.extname(file) } as const;
      found.sinks.push({ stream, kind: 'write files', sink, work: { connector } });
    }
  }
  for (const { name, store } of plan.tables.values())
    if (store) refuse(`the ${store.entry.name} store`, store.span, `--table ${name}=FILE`);
  if (problems.length > 0) throw new CompileError(text, problems);
  return found;
}

/** A user's connector is not Flink's, whatever its name. */
function typeOf({ entry }: Config): string | undefined {
  return entry.origin.kind === 'built-in' ? entry.definition.name : undefined;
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
  if (type === 'kafka') return undefined;
  if (type !== 'file') return `the ${config.entry.name} sink`;
  const options = config.context.options as SinkOptions;
  if (options['file.uri'].includes('{{')) return 'a file sink whose path varies with the event';
  return options.append === false ? 'a file sink that replaces its file' : undefined;
}
