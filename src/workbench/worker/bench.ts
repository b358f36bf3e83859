import type { Catalog } from '../../catalog/catalog.js';
import type { Project } from '../../catalog/project.js';
import { finishesInTime } from '../../testing/time-limit.js';
import { WorkbenchError } from '../errors.js';
import type { ProjectFiles } from '../files.js';
import type { SqlHome } from './protocol.js';

/** What every task works with, in the worker's process. The current folder is the project's. */
export class Bench {
  /** True once code was stopped halfway, after which nothing in this process can be trusted. */
  isSpoiled = false;

  /** @param failure Why the project's functions did not load. `project` then has only the built-in ones. */
  constructor(
    readonly files: ProjectFiles,
    readonly sqlHome: SqlHome | undefined,
    readonly project: Project,
    readonly failure?: Error,
  ) {}

  get catalog(): Catalog {
    return this.project.catalog;
  }

  requireProject(): Project {
    if (this.failure) throw new WorkbenchError(this.failure.message, 'compile');
    return this.project;
  }

  /** False if the work had to be stopped. */
  finishes(work: () => void, milliseconds: number): boolean {
    const finished = finishesInTime(work, Math.max(1, Math.ceil(milliseconds)));
    this.isSpoiled ||= !finished;
    return finished;
  }
}
