import { statSync } from 'node:fs';
import path from 'node:path';
import { isBundle } from '../../catalog/bundle/format.js';
import { packProject } from '../../catalog/bundle/pack.js';
import type { ProjectOptions } from '../../catalog/project.js';
import { replaceFile } from '../../catalog/replace-file.js';
import { counted } from '../../sdk/counted.js';
import { CommandError, reasonOf } from '../exit.js';
import { printMessage } from '../terminal/messages.js';

export async function pack(flags: ProjectOptions & { readonly out?: string }): Promise<void> {
  const file = outputFile(flags.out);
  const { bytes, functions, resources, notices } = await packProject(process.cwd(), flags);
  for (const notice of notices) printMessage(notice);
  try {
    replaceFile(file, bytes);
  } catch (error) {
    throw new CommandError(`cannot write ${file}: ${reasonOf(error)}`);
  }
  const names = new Set(functions.map(({ name }) => name));
  const contents = `${counted(names.size, 'function')} and ${counted(resources.length, 'resource')}`;
  printMessage(`Packed ${contents} into ${file} (${counted(bytes.length, 'byte')})`);
}

/** In a folder, the bundle takes the project's name. A slip of the hand must not cost a source file. */
function outputFile(out = '.'): string {
  const isFolder = /[\\/]$/.test(out) || statSync(out, { throwIfNoEntry: false })?.isDirectory();
  const file = isFolder ? path.join(out, `${path.basename(process.cwd())}.millrace`) : out;
  const holdsOtherData =
    statSync(file, { throwIfNoEntry: false })?.size && !file.endsWith('.millrace') && !isBundle(file);
  if (holdsOtherData) throw new CommandError(`${file} exists and is no bundle, so it is left as it is`);
  return file;
}
