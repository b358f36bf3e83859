import { copyValue, PipelineRecord, plainValue, type Value } from '../library/el/record/index.js';
import { ProcessingError } from '../runtime/errors/error-record.js';
import { describeValue } from '../sdk/index.js';
import type { Delivery, Pipeline, PipelineErrorRecord, PipelineOptions } from './api.js';
import { compilePipeline } from './compile.js';

/** A pipeline whose origin and destinations are the calling program. */
export async function embed(text: string, options: PipelineOptions): Promise<Pipeline> {
  if (typeof text !== 'string') throw new TypeError(`pipeline takes a text, not ${describeValue(text)}`);
  const { flow, destinations } = await compilePipeline(text, options);
  const listeners = new Set<(value: unknown, delivery: Delivery) => void>();
  const handlers = new Set<(record: PipelineErrorRecord) => void>();

  for (const { stage, target } of destinations) {
    if (target.kind === 'trash') continue;
    stage.connect((record) => {
      if (listeners.size === 0) throw new Error('nothing listens for records: call on() before send()');
      for (const listener of listeners)
        listener(plainValue(record.value), {
          destination: stage.name,
          attributes: record.attributes ? Object.fromEntries(record.attributes) : {},
        });
    });
  }
  flow.onErrors = (records) => {
    if (handlers.size === 0) throw new ProcessingError(records);
    for (const record of records) for (const handler of handlers) handler(record);
  };

  return {
    send(value, header) {
      let record: PipelineRecord;
      try {
        record = new PipelineRecord(copyValue((value ?? null) as Value), header?.id, flow.origin.name);
      } catch (error) {
        return flow.reject(error, undefined);
      }
      for (const [name, each] of header?.attributes ? Object.entries(header.attributes) : [])
        record.setAttribute(name, String(each));
      flow.send(record);
    },
    on: (listener) => added(listeners, listener),
    onError: (handler) => added(handlers, handler),
    end() {
      try {
        flow.end();
      } finally {
        flow.release();
      }
    },
    counts: () => flow.stages.map((stage) => stage.counts()),
  };
}

function added<T>(set: Set<T>, member: T): () => void {
  set.add(member);
  return () => void set.delete(member);
}
