import { Connections } from '../../engine/connections.js';
import { copyValue, entriesOf, isMap, PipelineRecord, plainValue, type Value } from '../../library/el/record/index.js';
import type { Destination } from '../../pipeline/compile.js';
import type { Origin, Target } from '../../pipeline/ends.js';
import type { RunningStage } from '../../pipeline/running-stage.js';
import type { ErrorRecord } from '../../runtime/error-record.js';
import type { NamedRow } from '../../sdk/index.js';
import { logger } from '../terminal/messages.js';
import type { LoadedPipeline } from './load.js';
import { declaredLayout } from './rows.js';

type Transport = (Origin | Target) & { kind: 'source' | 'sink' };

export interface TransportOptions {
  readonly destinations: readonly Destination[];
  readonly usesSource: boolean;
  /** Asked before each record of a source. */
  accepts(): boolean;
  /** Gets what ends the run. */
  fail(error: unknown): void;
}

function eventOf(value: Value): NamedRow {
  if (!isMap(value)) return { value: plainValue(value) };
  return Object.fromEntries(entriesOf(value).map(([name, member]) => [name, plainValue(member)]));
}

/** A pipeline's source and sinks, run as an app's are. Each stage stands for a stream. */
export function connectionsOf({ flow, origin, catalog }: LoadedPipeline, options: TransportOptions): Connections {
  const ends = new Map<string, { stage: RunningStage; transport: Transport }>();
  if (origin.kind === 'source' && options.usesSource)
    ends.set(flow.origin.name, { stage: flow.origin, transport: origin });
  for (const { stage, target } of options.destinations)
    if (target.kind === 'sink') ends.set(stage.name, { stage, transport: target });

  const plansOf = (kind: Transport['kind']) =>
    [...ends]
      .filter(([, { transport }]) => transport.kind === kind)
      .map(([stream, { stage, transport }]) => ({
        stream,
        entry: transport.type as never,
        settings: { name: kind, options: new Map(transport.options), elements: [], nested: [], span: stage.span },
      }));
  const guarded = (work: () => void): void => {
    try {
      work();
    } catch (error) {
      options.fail(error);
    }
  };
  const send = (event: object): void => {
    if (!options.accepts()) return;
    const value = copyValue(event as Value);
    guarded(() => flow.send(new PipelineRecord(value, '', flow.origin.name)));
  };
  const report = ({ stream = '', message, input, cause }: ErrorRecord): void => {
    const error = new Error(message, { cause });
    const stage = ends.get(stream)?.stage;
    if (stage === flow.origin) guarded(() => flow.reject(error, input));
    else
      stage?.hold(input === undefined ? undefined : new PipelineRecord(input as Value))(() => {
        throw error;
      });
  };

  return new Connections(
    {
      plan: { name: undefined, catalog, sources: plansOf('source'), sinks: plansOf('sink') },
      schema: (name) => [...(ends.get(name)?.transport.columns ?? [])],
      input: () => ({ send, sendValues: send }),
      on(name, listener) {
        const end = ends.get(name);
        const rowOf = end?.transport.columns ? declaredLayout(end.transport.columns).rowOf : eventOf;
        end?.stage.connect((record) => listener(rowOf(record.value), flow.clock.now()));
        return () => {};
      },
    },
    { logger, report },
  );
}
