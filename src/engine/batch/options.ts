import type { Catalog } from '../../catalog/catalog.js';
import type { Source } from '../../plan/diagnostic.js';
import type { Recipe } from '../../plan/relational/table-source.js';
import type { Logger } from '../../sdk/index.js';

export interface ExecuteOptions {
  /** The text that the relation's spans point into. */
  readonly source: Source;
  readonly logger?: Logger | undefined;
  readonly signal?: AbortSignal | undefined;
  /** The bytes that sorts, groups and joins may hold before they spill to disk. */
  readonly memory?: number | undefined;
  /** Where they spill to. The default is the system's folder for temporary files. */
  readonly tempFolder?: string | undefined;
  /** The most threads that read a large table. The default is one for each core, and 1 starts no worker. */
  readonly workers?: number | undefined;
  /** Makes, in a worker, a catalog that has the query's functions. Without it, workers have only the built-ins. */
  readonly catalog?: Recipe<Catalog> | undefined;
}
