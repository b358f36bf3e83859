import type { Catalog } from '../../catalog/catalog.js';
import type { Job } from '../../flink/job.js';
import type { WriteFlags } from '../../pipeline/files/flags.js';
import type { ReadFlags } from '../../pipeline/files/rows.js';
import type { TimeFlags } from '../../pipeline/files/timing.js';
import type { Field } from '../../sdk/index.js';
import type { AppFlags } from '../load-app.js';
import type { RouteFlags } from '../run/routes.js';
import type { DatabaseFlags } from '../sql/open.js';

export interface SubmitFlags
  extends AppFlags,
    Pick<DatabaseFlags, 'type' | 'warehouse' | 'memory'>,
    RouteFlags,
    ReadFlags,
    TimeFlags,
    WriteFlags {
  readonly flink?: string;
  readonly local?: boolean;
  readonly parallelism?: string;
  readonly shards?: string;
  readonly name?: string;
  readonly wait?: boolean;
  readonly checkpointInterval?: string;
  readonly checkpoints?: string;
  readonly resume?: string;
  readonly flinkOption?: readonly string[];
  readonly parallelOutput?: boolean;
  readonly errors?: string;
}

/** What is settled before a job is laid out. */
export interface Setting {
  readonly flags: SubmitFlags;
  readonly shards: number;
  /** With `--local`, a folder for results that are to be printed. */
  readonly scratch: string | undefined;
}

/** A result that goes to standard output, by way of a folder of JSON lines. */
export interface Printed {
  readonly name: string;
  /** Absent for a pipeline's records, whose lines are printed as they are. */
  readonly fields?: readonly Field[];
  readonly folder: string;
}

/** An app, a query or a pipeline, laid out as a job. */
export interface Submission extends Pick<Job, 'name' | 'nodes' | 'work'> {
  /** Options of Flink's that it needs, unless the user sets them. */
  readonly settings?: Job['settings'];
  readonly catalog: Catalog;
  /** The texts in it that may be names of the project's files. */
  readonly named: readonly string[];
  readonly printed: readonly Printed[];
  /** The inputs of its error records are not to be printed. */
  readonly hidesValues?: boolean;
}
