import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { CommandError } from '../pipeline/files/exit.js';
import { STANDARD } from '../pipeline/files/input-file.js';
import type { Job } from './job.js';

/** True for a path that only the cluster need know, such as `s3://…` or `file:/…`. */
export function isUrl(written: string): boolean {
  return /^[a-z][a-z\d+.-]+:\//i.test(written);
}

/** A path as Flink takes it. A plain one stands for the same place on every machine. */
export function locationOf(written: string): string {
  return isUrl(written) ? written : `file:${path.posix.join('/', ...path.resolve(written).split(path.sep))}`;
}

/** Refuses a folder in which this job's parts would mix with another's, unless it goes on from that job. */
export function outputLocation(flag: string, written: string, resumes: boolean): string {
  if (!isUrl(written) && existsSync(written)) {
    if (!statSync(written).isDirectory())
      throw new CommandError(
        `${flag}: Flink writes a folder of files, but ${written} is a file. Remove it, or name another`,
      );
    if (!resumes && readdirSync(written).length > 0)
      throw new CommandError(`${flag}: ${written} is not empty. Remove it, or name another folder`);
  }
  return locationOf(written);
}

export function refuseSharedFolders({ nodes, errors }: Job): void {
  const sinks = [...nodes.map(({ sink }) => sink), errors];
  const folders = sinks.flatMap((sink) => (sink?.type === 'Files' ? sink.folder : []));
  const shared = folders.find((folder, index) => folders.indexOf(folder) < index);
  if (shared) throw new CommandError(`${shared} is named twice. On Flink, each output needs a folder of its own`);
}

/** Tables and records are read by the workers themselves, and not through Flink's file systems. */
export function requireSharedFile(written: string, flag: string): void {
  if (written === STANDARD) throw new CommandError(`a cluster cannot read standard input. Name a file with ${flag}`);
  if (isUrl(written))
    throw new CommandError(`only an app can read ${written}. Name a path that all task managers have mounted`);
  const found = existsSync(written) ? statSync(written) : undefined;
  if (found && !found.isFile() && !found.isDirectory())
    throw new CommandError(`${written} is a pipe or a device, which a cluster cannot read`);
}
