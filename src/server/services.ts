import type { Workbench } from '../workbench/index.js';
import type { Apps } from './deploy/apps.js';
import type { Bundles } from './deploy/bundles.js';
import type { Deployer } from './deploy/deployer.js';
import type { DataFolder } from './folder/data-folder.js';
import type { Limits } from './limits.js';
import type { Log } from './log.js';
import type { Secrets } from './secrets.js';
import type { SqlPool } from './sql/pool.js';

/** What all parts of a server have in common. */
export interface Surroundings {
  readonly folder: DataFolder;
  readonly limits: Limits;
  readonly log: Log;
  readonly secrets: Secrets;
  /** Aborts when the server begins to stop. Replies that never end by themselves must end then. */
  readonly stopping: AbortSignal;
}

/** What routes work with. */
export interface Services extends Surroundings {
  readonly apps: Apps;
  readonly bundles: Bundles;
  readonly deployer: Deployer;
  readonly sql: SqlPool;
  /** Only where the server was told to run SQL in its project. */
  readonly projectSql: SqlPool | undefined;
  readonly workbench: Workbench;
}
