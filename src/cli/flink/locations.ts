import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { CommandError } from '../exit.js';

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
