import { existsSync } from 'node:fs';
import { CommandError } from '../exit.js';
import { isPipelineFile, isSqlFile } from '../files/source-text.js';

/** What the argument of `submit` or `explain --flink` is. If no file has that name, SQL has white space and a job has none. */
export function kindOf(given: string): 'app' | 'pipeline' | 'script' | 'query' | 'job' {
  const isFile = existsSync(given) || given === '-';
  if (!isFile && /\s/.test(given) && !/\.(siddhi|ssql)$/i.test(given)) return 'query';
  if (isSqlFile(given)) return 'script';
  if (isPipelineFile(given)) return 'pipeline';
  return isFile || !/^[\p{L}\d_:-]+$/u.test(given) ? 'app' : 'job';
}

export function refuseFlags<Flags extends object>(
  flags: Flags,
  names: readonly (keyof Flags & string)[],
  subject: string,
): void {
  const stray = names.find((name) => flags[name] !== undefined);
  if (stray) throw new CommandError(`--${stray.replace(/[A-Z]/g, '-$&').toLowerCase()} is not for ${subject}`);
}
