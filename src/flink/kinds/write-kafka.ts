import type { Config } from '../../engine/connections/configure.js';
import { messageOf, type Sink } from '../../sdk/index.js';
import type { AppWork } from '../app/work.js';
import { openWriter, type Part } from '../app/writer-task.js';
import { configsOfApp } from '../connectors/configs.js';
import { kafkaEncoder } from '../connectors/kafka-messages.js';
import type { Task, TaskContext } from '../worker/task.js';
import { graphOf } from './carried-app.js';
import { errorLogOf } from './error-records.js';

/** Messages go to the sink in blocks of about this many bytes. */
const BLOCK = 2 ** 20;

/** Maps the events of a `@sink(type='kafka')`. */
export async function openTask(context: TaskContext<AppWork>): Promise<Task> {
  const { work } = context.job;
  const graph = await graphOf(work);
  const { connector } = work.writers[context.node - graph.nodeOfWriter(0)] as { connector: number };
  const config = configsOfApp(graph.plan).sinks[connector] as Config<Sink>;
  const { stream, title, entry } = config;
  const encode = kafkaEncoder(config);
  const errors = errorLogOf(context);
  const messages: Buffer[] = [];
  let size = 0;

  function flush(): void {
    if (size > 0) context.write(Buffer.concat(messages.splice(0), size));
    size = 0;
  }
  const part: Part = {
    write(event, time) {
      try {
        const message = encode(event);
        messages.push(message);
        size += message.length;
      } catch (cause) {
        const message = `${title}: ${messageOf(cause)}`;
        errors.add({ message, input: event, stream, function: entry.name, time, cause });
      }
      if (size >= BLOCK) flush();
    },
    flush,
    end: flush,
  };
  return openWriter(context, graph.fieldsOf(stream), () => part);
}
