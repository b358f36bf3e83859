import { fstatSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathOf } from '../../connectors/file/paths.js';
import { STDIN, STDOUT } from '../../pipeline/files/descriptors.js';
import { STANDARD } from '../../pipeline/files/input-file.js';
import { CommandError } from '../exit.js';

/** Refuses an output that is also an input or another output, under whatever name or link. */
export function refuseOverlap(inputs: readonly string[], outputs: readonly string[]): void {
  outputs.forEach(overlapGuard(inputs));
}

/** The same, for outputs that become known one by one. */
export function overlapGuard(inputs: readonly string[]): (output: string) => void {
  const read = new Set(inputs.map((path) => identityOf(path, STDIN)));
  const written = new Set<string>();
  return (path) => {
    const identity = identityOf(path, STDOUT);
    if (identity === undefined) return;
    const name = path === STANDARD ? 'standard output' : path;
    if (read.has(identity)) throw new CommandError(`${name} is also an input, and writing to it would destroy that`);
    // A file that has been made since it was claimed has another identity by now.
    if (written.has(identity) || written.has(resolve(path)))
      throw new CommandError(`two outputs would be written to ${name}`);
    written.add(identity);
  };
}

/** The files that sources or sinks of the type `file` name. Sinks may share one, as they append. */
export function filesOfConnectors(
  connectors: readonly { type: string; options: Iterable<readonly [string, string]> }[],
): string[] {
  const options = connectors.flatMap(({ type, options }) => (type === 'file' ? [...options] : []));
  return [...new Set(options.filter(([key]) => key.toLowerCase() === 'file.uri').map(([, uri]) => pathOf(uri)))];
}

/** Nothing for a pipe or a device, which may be shared. */
function identityOf(path: string, standard: number): string | undefined {
  try {
    const stats = path === STANDARD ? fstatSync(standard, { bigint: true }) : statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return resolve(path);
  }
}
