import type { Config } from '../../engine/connections/configure.js';
import { decoderFor } from '../../engine/connections/decoding.js';
import { messageOf } from '../../sdk/index.js';
import { arrivalOf, messagesIn } from '../connectors/kafka-messages.js';
import type { Task, TaskContext } from '../worker/task.js';
import type { Ends } from './ends.js';
import { type Arrival, Dealer, entranceTo } from './reader.js';

/** Maps Kafka's messages, and deals them out in blocks that are numbered by their time of arrival. */
export function openTopicReader(context: TaskContext<unknown>, ends: Ends): Task {
  const { mapping, title } = ends.sources[0] as Config;
  const decoder = decoderFor(mapping);
  const dealer = new Dealer(context, context.task);
  const block: Arrival[] = [];
  const entrance = entranceTo((arrival) => block.push(arrival));
  return {
    receive(_shard, parcel) {
      for (const message of messagesIn(parcel)) {
        const { rows, faults } = decoder.decode(message);
        for (const { reason, input } of faults) entrance.reject(`${title}: ${messageOf(reason)}`, input);
        for (const values of rows) ends.enter(entrance, values as unknown[]);
      }
      dealer.deal(arrivalOf(parcel), block.splice(0));
    },
    advance() {},
    checkpoint: () => [],
    end() {},
  };
}
