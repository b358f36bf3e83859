import { TOPIC_NAME } from '../../../connectors/kafka/options.js';
import type { Config } from '../../../engine/connections/configure.js';
import { encoderFor } from '../../../engine/connections/encoding.js';
import { openWriter, type Part } from '../../../flink/app/writer-task.js';
import type { Task, TaskContext } from '../../../flink/worker/task.js';
import { describeValue, messageOf, type NamedRow, type Payload, type Sink } from '../../../sdk/index.js';
import { configsOf } from '../connectors.js';
import type { AppWork } from '../work.js';
import { graphOf } from './carried-app.js';
import { errorLogOf } from './error-records.js';

/** Kafka's client would fail the whole job on a larger message, again after each restart. */
const LARGEST_MESSAGE = 1_048_000;
/** Messages go to the sink in blocks of this many bytes. Any one message fits. */
const BLOCK = 2 ** 20;
/** A message's length and partition, and the lengths of its topic, key and value. */
const OVERHEAD = 20;

/** Maps the events of a `@sink(type='kafka')`, in the layout that `flink/millrace/KafkaEnds.java` reads. */
export async function openTask(context: TaskContext<AppWork>): Promise<Task> {
  const { work } = context.job;
  const graph = await graphOf(work);
  const { connector } = work.writers[context.node - graph.nodeOfWriter(0)] as { connector: number };
  const config = configsOf(graph.plan, graph.plan.sinks)[connector] as Config<Sink>;
  const { stream, title, entry } = config;
  const { payloadOf, optionsOf } = encoderFor(config);
  const errors = errorLogOf(context);
  const block = Buffer.allocUnsafe(BLOCK);
  let end = 0;

  function flush(): void {
    if (end > 0) context.write(Buffer.from(block.subarray(0, end)));
    end = 0;
  }
  function put(part: Payload | undefined): void {
    if (part instanceof Uint8Array) block.set(part, end + 4);
    const length = typeof part === 'string' ? block.write(part, end + 4) : (part?.length ?? -1);
    end = block.writeInt32BE(length, end) + Math.max(length, 0);
  }
  function add(event: NamedRow): void {
    const { topic = '', key, 'partition.no': partition } = optionsOf(event) as Record<string, string | undefined>;
    const value = payloadOf(event) as Payload;
    const size = OVERHEAD + topic.length + Buffer.byteLength(key ?? '') + Buffer.byteLength(value);
    if (!TOPIC_NAME.test(topic)) throw new Error(`${describeValue(topic)} cannot be the name of a topic`);
    if (!/^\d{1,9}$/.test(partition ?? '0')) throw new Error(`${topic} has no partition ${describeValue(partition)}`);
    if (size > LARGEST_MESSAGE) throw new Error(`the message has ${size} bytes, and Kafka takes ${LARGEST_MESSAGE}`);
    if (end + size > BLOCK) flush();
    end = block.writeInt32BE(Number(partition ?? -1), block.writeInt32BE(size - 4, end));
    put(topic);
    put(key);
    put(value);
  }

  const part: Part = {
    write(event, time) {
      try {
        add(event);
      } catch (cause) {
        errors.add({
          message: `${title}: ${messageOf(cause)}`,
          input: event,
          stream,
          function: entry.name,
          time,
          cause,
        });
      }
    },
    flush,
    end: flush,
  };
  return openWriter(context, graph.fieldsOf(stream), () => part);
}
