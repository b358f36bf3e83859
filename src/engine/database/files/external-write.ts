import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { hasExtensionOf, isGzipName } from '../../../catalog/formats.js';
import { displayPath, relativePath } from '../../../catalog/paths.js';
import type { Batch } from '../../../plan/relational/table-source.js';
import { inFile, TableError } from '../table-error.js';
import type { FileSet } from './file-table.js';
import { listFiles } from './listing.js';
import { folderOf, type Partition } from './partitions.js';
import { Stage, tidyStages } from './staging.js';
import { outputerOf, type Written, writeFiles } from './write.js';

/** What is to be written to a table, and which of its partitions that replaces. */
export interface Write {
  readonly batches: AsyncIterable<Batch>;
  /** Absent if the rows are added to those that are there. */
  readonly replaces: ((written: readonly Written[]) => (partition: Partition) => boolean) | undefined;
}

const OWN_FILE = /^part-\d{17}-[\da-f]{8}\b/;

/** `set` has the files that were there when the statement began. No other file is ever removed. */
export async function writeExternal(name: string, location: string, set: FileSet, write: Write): Promise<Written[]> {
  const { kind } = await listFiles(location);
  const outputer = outputerOf(set.format);
  const isFile =
    kind === 'file' || (kind === 'missing' && (hasExtensionOf(outputer, location) || isGzipName(location)));
  const refuse = (problem: string): never => {
    throw new TableError(`Cannot write ${name}: ${problem}`);
  };
  if (kind === 'glob') refuse('its location is a glob. Give a folder or a file');
  if (isFile && set.partitionedBy.length > 0) refuse('it has partitions, so its location must be a folder');
  if (kind === 'file' && !write.replaces)
    refuse(`${displayPath(location)} is one file, which can only be overwritten. To add rows, give it a folder`);

  const target = kind === 'file' ? realpathSync(location) : location;
  const root = isFile ? path.dirname(target) : target;
  const stamp = new Date().toISOString().replace(/\D/g, '');
  const nameFor = (partition: Partition): string => {
    const file = `part-${stamp}-${randomUUID().slice(0, 8)}${outputer.extensions[0] ?? ''}`;
    return isFile ? path.basename(target) : path.posix.join(folderOf(set.partitionedBy, partition), file);
  };

  const stage = inFolder(root, () => new Stage(root));
  try {
    const pathFor = (partition: Partition): string => stage.pathFor(nameFor(partition));
    const written = await writeFiles(write.batches, {
      ...set,
      name,
      pathFor,
      always: isFile,
      gzip: isFile && isGzipName(location),
    });
    const isReplaced = write.replaces?.(written) ?? (() => false);
    const old = isFile ? [] : set.files.filter(({ partition }) => isReplaced(partition)).map((file) => file.path);
    const halves = [outputer, set.format.extractor ?? outputer];
    const foreign = old.find(
      (file) => !OWN_FILE.test(path.basename(file)) && !halves.some((half) => hasExtensionOf(half, file)),
    );
    if (foreign) refuse(`that would delete ${displayPath(foreign)}, which is not named like a file of its format`);
    if (!old.every(existsSync) || (isFile && !write.replaces && existsSync(target))) refuse(CONFLICT);
    inFolder(root, () => {
      if (kind === 'file') for (const file of written) chmodSync(file.path, statSync(target).mode);
      stage.commit(old.map((file) => relativePath(root, file)));
    });
    return written;
  } finally {
    stage.close();
  }
}

export const CONFLICT = 'another writer changed it meanwhile. Nothing was written, so run the statement again';

/** Must run before the table's files are listed for a write. */
export function tidyLocation(location: string): void {
  const isFolder = statSync(location, { throwIfNoEntry: false })?.isDirectory();
  inFolder(location, () => tidyStages(isFolder ? location : path.dirname(location)));
}

function inFolder<T>(folder: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw inFile(folder, error);
  }
}
