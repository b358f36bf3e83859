import type { KafkaRecord, RecordsBatch } from '@platformatic/kafka';
import type { Message } from '../../sdk/index.js';

// Bits of a batch's attributes.
const STAMPED_BY_BROKER = 1 << 3;
const TRANSACTIONAL = 1 << 4;
const CONTROL = 1 << 5;

export interface Place {
  readonly topic: string;
  readonly partition: number;
}

/** What a fetch gave for one partition. */
export interface Fetched {
  readonly records?: readonly RecordsBatch[] | undefined;
  /** Only for a reader of committed records. */
  readonly abortedTransactions: readonly { readonly producerId: bigint; readonly firstOffset: bigint }[] | null;
}

type Property = (record: KafkaRecord, batch: RecordsBatch, place: Place) => unknown;

const PROPERTIES: Readonly<Record<string, Property>> = {
  topic: (_record, _batch, { topic }) => topic,
  partition: (_record, _batch, { partition }) => partition,
  offset: ({ offsetDelta }, { firstOffset }) => Number(firstOffset) + offsetDelta,
  key: ({ key }) => key?.toString() ?? null,
  'record.timestamp': ({ timestampDelta }, { attributes, firstTimestamp, maxTimestamp }) =>
    Number(attributes & STAMPED_BY_BROKER ? maxTimestamp : firstTimestamp + timestampDelta),
  'event.timestamp': () => Date.now(),
};

function propertyNamed(name: string): Property {
  if (Object.hasOwn(PROPERTIES, name)) return PROPERTIES[name] as Property;
  if (name.startsWith('header.'))
    return ({ headers }) => headers.findLast(([key]) => `header.${key}` === name)?.[1]?.toString() ?? null;
  throw new Error(`trp:${name} is not one of its properties (${Object.keys(PROPERTIES).join(', ')}, header.NAME)`);
}

/** Turns fetched records into messages, with the properties that are wanted. */
export class RecordReader {
  private readonly properties: readonly (readonly [string, Property])[];

  constructor(wanted: readonly string[]) {
    this.properties = wanted.map((name) => [name, propertyNamed(name)]);
  }

  /** Adds the records from `offset` on to `messages`, and gives the offset to fetch next. */
  read({ records = [], abortedTransactions }: Fetched, place: Place, offset: number, messages: Message[]): number {
    let aborted = abortedTransactions ?? [];
    let next = offset;
    for (const batch of records) {
      const first = Number(batch.firstOffset);
      // Compaction may have taken the last records of a batch, which still says where it ended.
      next = Math.max(next, first + batch.lastOffsetDelta + 1);
      const transaction =
        batch.attributes & TRANSACTIONAL
          ? aborted.find(
              ({ producerId, firstOffset }) => producerId === batch.producerId && firstOffset <= batch.firstOffset,
            )
          : undefined;
      if (batch.attributes & CONTROL) aborted = aborted.filter((each) => each !== transaction);
      if (batch.attributes & CONTROL || transaction) continue;
      for (const record of batch.records) {
        // A record with no value is a tombstone, which has no event in it.
        if (first + record.offsetDelta < offset || record.value === null) continue;
        messages.push(this.properties.length === 0 ? { payload: record.value } : this.describe(record, batch, place));
      }
    }
    return next;
  }

  private describe(record: KafkaRecord, batch: RecordsBatch, place: Place): Message {
    const properties = Object.fromEntries(this.properties.map(([name, read]) => [name, read(record, batch, place)]));
    return { payload: record.value as Buffer, properties };
  }
}
