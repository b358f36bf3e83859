// A pipeline's source and sinks, run as an app's are. Each stage stands for a stream.
import type { Catalog, Entry } from '../../catalog/catalog.js';
import type { ConnectionHost, SourceDelivery } from '../../engine/connections/api.js';
import { Connections, ConnectorError, type Streams } from '../../engine/connections.js';
import { defaultLogger } from '../../engine/logger.js';
import {
  copyValue,
  entriesOf,
  isMap,
  PipelineRecord,
  plainValue,
  type Value,
  valueToJson,
} from '../../library/el/record/index.js';
import type { Settings } from '../../plan/app.js';
import type { Span } from '../../plan/diagnostic.js';
import type { ErrorRecord } from '../../runtime/errors/error-record.js';
import { type Field, type NamedRow, type Sink, type Source, UnavailableError, ValueError } from '../../sdk/index.js';
import type { CompiledPipeline, Destination } from '../compile.js';
import type { RunningStage } from '../running-stage.js';
import { declaredLayout, rootMaker, withEpochDates } from './rows.js';

type Pairs = readonly (readonly [string, string])[];

interface Transport {
  readonly kind: 'source' | 'sink';
  readonly type: Entry<Source | Sink>;
  readonly options: Pairs;
  readonly columns: readonly Field[] | undefined;
  readonly dates?: 'iso' | 'epoch' | undefined;
  readonly map:
    | {
        readonly type: string;
        readonly options: Pairs;
        readonly attributes: Pairs | undefined;
        readonly payload: string | undefined;
      }
    | undefined;
}

interface End {
  readonly stage: Pick<RunningStage, 'name' | 'span'>;
  readonly transport: Transport;
}

export interface TransportOptions {
  /** Those that are sinks are connected. */
  readonly destinations: readonly Destination[];
  readonly usesSource: boolean;
  /** As an app's `connectionHost`. */
  readonly host?: ConnectionHost;
  /** Asked before each record of a source. */
  accepts?(): boolean;
  /** Gets what ends the run. */
  fail(error: unknown): void;
}

/** The annotation that would say the same in an app. */
function settingsOf({ stage: { span }, transport: { kind, options, map } }: End): Settings {
  const annotation = (name: string, pairs: Pairs, nested: Settings[] = []): Settings => {
    const elements = pairs.map(([key, value]) => ({ key, value }));
    return { name, options: new Map(pairs.map(([key, value]) => [key.toLowerCase(), value])), elements, nested, span };
  };
  if (!map) return annotation(kind, options);
  const details = [
    ...(map.attributes ? [annotation('attributes', map.attributes)] : []),
    ...(map.payload === undefined
      ? []
      : [{ ...annotation('payload', []), elements: [{ key: undefined, value: map.payload }] }]),
  ];
  return annotation(kind, options, [annotation('map', [['type', map.type], ...map.options], details)]);
}

function declarationsOf(ends: readonly End[], catalog: Catalog): Pick<Streams, 'plan' | 'schema'> {
  const plansOf = <D extends Source | Sink>(kind: D['kind']) =>
    ends
      .filter(({ transport }) => transport.kind === kind)
      .map((end) => ({ stream: end.stage.name, entry: end.transport.type as Entry<D>, settings: settingsOf(end) }));
  return {
    plan: { name: undefined, catalog, sources: plansOf<Source>('source'), sinks: plansOf<Sink>('sink') },
    schema: (name) => [...(ends.find(({ stage }) => stage.name === name)?.transport.columns ?? [])],
  };
}

/** Throws if its connector or its mapping would refuse it. Nothing is opened. */
export function checkTransport(transport: Transport, catalog: Catalog, span: Span): void {
  const declarations = declarationsOf([{ stage: { name: 'the pipeline', span }, transport }], catalog);
  const nothing = (): void => {};
  const ways = { input: () => ({ send: nothing, sendValues: nothing }), on: () => nothing };
  try {
    new Connections({ ...declarations, ...ways }, { logger: defaultLogger, report: nothing });
  } catch (error) {
    throw error instanceof ConnectorError ? new ValueError(error.message) : error;
  }
}

function eventMaker({ columns, map, type }: Transport): (value: Value) => NamedRow {
  if (columns) return declaredLayout(columns).rowOf;
  const isMapped = (map?.type ?? type.definition.mapping ?? 'passThrough') !== 'passThrough';
  return (value) => {
    const event = isMap(value)
      ? Object.fromEntries(entriesOf(value).map(([name, member]) => [name, plainValue(member)]))
      : { value: plainValue(value) };
    // As `WHOLE_RECORD` has it. It stays out of sight, since an error record shows the event.
    return isMapped ? Object.defineProperty(event, '', { value: valueToJson(value) }) : event;
  };
}

/** A pipeline as its connections see it. */
export interface PipelineStreams extends Streams {
  report(record: ErrorRecord): void;
  /** The record that a source's values make. */
  rootOf(values: readonly unknown[]): Value;
}

/** Call `openSinks`, then `openSources` or, with a host, `startSources`, and at last `stop`. */
export function connectionsOf(pipeline: CompiledPipeline, options: TransportOptions): Connections {
  const streams = streamsOf(pipeline, options);
  return new Connections(streams, { logger: pipeline.logger, report: streams.report, host: options.host });
}

export function streamsOf(pipeline: CompiledPipeline, options: TransportOptions): PipelineStreams {
  const { flow, origin, catalog } = pipeline;
  const ends = [
    ...(origin.kind === 'source' && options.usesSource ? [{ stage: flow.origin, transport: origin }] : []),
    ...options.destinations.flatMap(({ stage, target }) =>
      target.kind === 'sink' ? { stage, transport: target } : [],
    ),
  ];
  const endNamed = (name: string | undefined) => ends.find(({ stage }) => stage.name === name);
  const guarded = (work: () => void): void => {
    try {
      work();
    } catch (error) {
      options.fail(error);
    }
  };
  const sender =
    <Sent>(rootOf: (sent: Sent) => Value) =>
    (sent: Sent): void => {
      if (options.accepts?.() === false) return;
      let value: Value;
      try {
        value = rootOf(sent);
      } catch (error) {
        guarded(() => flow.reject(error, undefined));
        return;
      }
      guarded(() => flow.send(new PipelineRecord(value, '', flow.origin.name)));
    };
  const rootOf: PipelineStreams['rootOf'] = origin.columns ? rootMaker(origin.columns) : ([record]) => record as Value;
  const input = { send: sender((event: object) => copyValue(event as Value)), sendValues: sender(rootOf) };
  const report = ({ stream, message, input, cause }: ErrorRecord): void => {
    const error = new Error(message, { cause });
    const stage = endNamed(stream)?.stage;
    if (stage === flow.origin) guarded(() => flow.reject(error, input));
    else
      stage?.hold(input === undefined ? undefined : new PipelineRecord(input as Value))(() => {
        throw error;
      });
  };
  const on: Streams['on'] = (name, listener) => {
    const { stage, transport } = endNamed(name) as (typeof ends)[number];
    const eventOf = eventMaker(transport);
    stage.connect((record) =>
      listener(eventOf(transport.dates === 'epoch' ? withEpochDates(record.value) : record.value), flow.clock.now()),
    );
    return () =>
      stage.connect(() => {
        throw new Error('the sink has been closed');
      });
  };
  return { ...declarationsOf(ends, catalog), input: () => input, on, report, rootOf };
}

/** For a preview: takes `most` records, and acknowledges and commits none. Call `startSources`, and then `stop`. */
export function sampleSource(
  pipeline: CompiledPipeline,
  { most, enough, ...options }: Pick<TransportOptions, 'usesSource' | 'fail'> & { most: number; enough(): void },
): Connections {
  let sent = 0;
  const accepts = (): boolean => {
    if (++sent === most) queueMicrotask(enough);
    return sent <= most;
  };
  const host = {
    take: (delivery: SourceDelivery) => connections.feed(delivery),
    stored: () => Promise.reject(new UnavailableError('a preview stores nothing')),
  };
  const connections = connectionsOf(pipeline, { ...options, destinations: [], accepts, host });
  return connections;
}
