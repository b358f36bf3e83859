/** Flink's file source. Each split is read by one worker, which knows from its position which files it stands for. */
export interface FileSource {
  readonly type: 'Files';
  /** A savepoint can be resumed only by a job that has the splits that were being read, under the same names. */
  readonly splits: readonly string[];
}

/** Flink's file sink. It appends what the worker sends to a file, and starts a new one after each checkpoint. */
export interface FileSink {
  readonly type: 'Files';
  readonly folder: string;
  readonly suffix: string;
}

export interface KafkaSource {
  readonly type: 'Kafka';
  readonly topics: readonly string[];
  /** Of each topic. Without it, all are read. */
  readonly partitions?: readonly number[] | undefined;
  /** Whether the worker gets each record's key, headers and place as well as its value. */
  readonly describes: boolean;
  readonly properties: Readonly<Record<string, string>>;
}

export interface KafkaSink {
  readonly type: 'Kafka';
  /** Leads the ids of the sink's transactions. */
  readonly transactions: string;
  readonly properties: Readonly<Record<string, string>>;
}

/** One kind of work, which as many workers share as the job's parallelism and its shards or splits allow. */
export type JobNode = {
  /** Unique in the job. A savepoint finds the node's state by it. */
  readonly name: string;
  /** Picks the code that its workers run. */
  readonly kind: string;
  /** The later nodes that it sends parcels or watermarks to. */
  readonly to: readonly number[];
  readonly sink?: FileSink | KafkaSink;
} & ({ readonly source: FileSource | KafkaSource } | { readonly shards: number });

/** What `flink/millrace/Job.java` builds a graph from, and what workers read as `job.json`. */
export interface Job<Work = unknown> {
  readonly name: string;
  readonly parallelism: number;
  /** Flink's own options. */
  readonly settings: Readonly<Record<string, string>>;
  readonly nodes: readonly JobNode[];
  /** Without it, error records go to a task manager's log. */
  readonly errors?: FileSink;
  /** For the workers alone: any JSON. */
  readonly work: Work;
}
