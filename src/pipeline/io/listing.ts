import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Logger } from '../../sdk/index.js';
import type { Origin } from '../ends.js';
import { CommandError, reasonOf } from '../files/exit.js';
import { STANDARD } from '../files/input-file.js';

export type Selection = Partial<Pick<Origin & { kind: 'read' }, 'pattern' | 'regex' | 'subfolders' | 'order'>>;

/** The files that a path stands for. Those of a folder are listed once, and hidden ones are left out. */
export async function filesAt(
  path: string,
  { pattern = '*', regex, subfolders, order }: Selection,
  logger: Logger,
): Promise<string[]> {
  try {
    if (path === STANDARD || !statSync(path).isDirectory()) return [path];
    const { glob } = await import('tinyglobby');
    const wanted = `${subfolders ? '**/' : ''}${pattern.replace(/[()]/g, '\\$&')}`;
    const names = await glob(wanted, { cwd: path, expandDirectories: false });
    const files = names
      .filter((name) => regex?.matches(basename(name)) ?? true)
      .sort()
      .map((name) => join(path, name));
    if (files.length === 0) logger.warn(`${path} has no file that matches ${regex?.source ?? pattern}`);
    if (order !== 'time') return files;
    const dated = files.map((file) => ({ file, time: statSync(file).mtimeMs }));
    return dated.sort((a, b) => a.time - b.time).map(({ file }) => file);
  } catch (error) {
    throw new CommandError(`cannot read ${path}: ${reasonOf(error)}`);
  }
}
