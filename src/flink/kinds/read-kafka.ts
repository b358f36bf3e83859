import type { Config } from '../../engine/connections/configure.js';
import { decoderFor } from '../../engine/connections/decoding.js';
import { messageOf } from '../../sdk/index.js';
import { openOutboxes } from '../app/routing.js';
import type { AppWork } from '../app/work.js';
import { configsOfApp } from '../connectors/configs.js';
import { arrivalOf, messagesIn } from '../connectors/kafka-messages.js';
import { MOST_SHARDS } from '../rows/outbox.js';
import { logger } from '../worker/log.js';
import type { Task, TaskContext } from '../worker/task.js';
import { graphOf } from './carried-app.js';
import { errorLogOf, FIRST_MESSAGE_TIE } from './error-records.js';

/** More rows than this never arrive at one task in one millisecond. */
const MOST_ROWS = 2 ** 24;

/** Maps the messages of a `@source(type='kafka')`. */
export async function openTask(context: TaskContext<AppWork>): Promise<Task> {
  const { work } = context.job;
  const graph = await graphOf(work);
  const connector = work.topics.at(context.node - graph.nodeOfStage(0)) as number;
  const { stream, mapping, title, entry } = configsOfApp(graph.plan).sources[connector] as Config;
  const outboxes = (await openOutboxes(graph, context, logger)).get(stream) ?? [];
  const decoder = decoderFor(mapping);
  const errors = errorLogOf(context);
  const firstTie = FIRST_MESSAGE_TIE + (context.node * MOST_SHARDS + context.task) * MOST_ROWS;
  const flush = (): void => {
    for (const outbox of outboxes) outbox.flush();
  };

  return {
    receive(_shard, bytes) {
      const time = arrivalOf(bytes);
      const stamp = { time, order: time, tie: firstTie };
      for (const message of messagesIn(bytes)) {
        const { rows, faults } = decoder.decode(message);
        for (const { reason, input } of faults)
          errors.add({ message: `${title}: ${messageOf(reason)}`, input, stream, function: entry.name, cause: reason });
        for (const values of rows) {
          stamp.tie++;
          for (const outbox of outboxes) outbox.add(context.task, stamp, time, values as unknown[]);
        }
      }
    },
    advance: flush,
    end: flush,
    checkpoint() {
      flush();
      return [];
    },
  };
}
