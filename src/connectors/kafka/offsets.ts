import type { Consumer } from '@platformatic/kafka';
import { ask, kafka } from './client.js';
import type { SourceSettings } from './options.js';
import type { Place } from './records.js';

/** Where a partition is to be read next. The id tells a topic from a later one of the same name. */
export interface Cursor extends Place {
  readonly topicId: string;
  offset: number;
}

/** This is a stored format. */
export interface Position {
  readonly version: 1;
  /** Lets a restarted app take its own place in the group, where a newcomer would wait for that to time out. */
  readonly member: string | null;
  readonly cursors: readonly Cursor[];
  /** How far it had read the partitions that have since gone to other members, and may come back. */
  readonly released?: readonly Cursor[];
}

function isSamePlace(a: Place, b: Place): boolean {
  return a.topic === b.topic && a.partition === b.partition;
}

export function cursorAt(cursors: readonly Cursor[], place: Omit<Cursor, 'offset'>): Cursor | undefined {
  return cursors.find((cursor) => isSamePlace(cursor, place) && cursor.topicId === place.topicId);
}

/** Where to start a partition of which nothing is known, or whose offset no longer exists. */
export async function resetOffset(
  consumer: Consumer,
  { config }: SourceSettings,
  { topic, partition }: Place,
): Promise<number> {
  const reset = config['auto.offset.reset'] ?? 'earliest';
  if (reset === 'none')
    throw new Error(`partition ${partition} of ${topic} has no offset to go on from, and auto.offset.reset is none`);
  const timestamp = kafka.ListOffsetTimestamps[reset === 'latest' ? 'LATEST' : 'EARLIEST'];
  const offsets = await ask(consumer.listOffsets({ topics: [topic], partitions: { [topic]: [partition] }, timestamp }));
  return Number(offsets.get(topic)?.[partition]);
}

/** For each, the further of the group's offset and this reader's own earlier one; with neither, by `auto.offset.reset`. */
export async function groupOffsets(
  consumer: Consumer,
  settings: SourceSettings,
  places: readonly Omit<Cursor, 'offset'>[],
  released: readonly Cursor[],
): Promise<number[]> {
  if (places.length === 0) return [];
  const topics = settings.topics.map((topic) => ({
    topic,
    partitions: places.flatMap((place) => (place.topic === topic ? place.partition : [])),
  }));
  const committed = await ask(consumer.listCommittedOffsets({ topics }));
  return Promise.all(
    places.map((place) => {
      const group = Number(committed.get(place.topic)?.[place.partition] ?? -1);
      const offset = Math.max(group, cursorAt(released, place)?.offset ?? -1);
      return offset >= 0 ? offset : resetOffset(consumer, settings, place);
    }),
  );
}
