import { existsSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { makeFolder } from '../../connectors/file/folders.js';
import { CommandError, reasonOf } from '../exit.js';
import { isLinked, linkMillrace } from '../init/link.js';
import { RUN_ARGUMENTS, SETTINGS, STARTER } from '../init/starter.js';
import { printMessage } from '../terminal/messages.js';

export function init(folder: string): void {
  if (existsSync(folder) && !statSync(folder).isDirectory())
    throw new CommandError(`${folder} is a file, not a folder`);
  const isNew = !isLinked(folder);
  const exists = (name: string): boolean => existsSync(path.join(folder, name));
  const taken = isNew ? Object.keys(STARTER).filter(exists) : [];
  if (taken.length > 0) throw new CommandError(`${folder} already has ${taken.join(', ')}, so nothing was written`);

  const files = isNew ? Object.entries({ ...STARTER, ...SETTINGS }).filter(([name]) => !exists(name)) : [];
  try {
    linkMillrace(folder);
    for (const [name, text] of files) {
      makeFolder(path.dirname(path.join(folder, name)));
      writeFileSync(path.join(folder, name), text, { flag: 'wx' });
    }
  } catch (error) {
    throw error instanceof CommandError ? error : new CommandError(`cannot write in ${folder}: ${reasonOf(error)}`);
  }
  printMessage(isNew ? nextSteps(folder) : `${folder} is a project already. It now uses this copy of Millrace.`);
}

function nextSteps(folder: string): string {
  const isHere = path.resolve(folder) === process.cwd();
  const commands = [
    ...(isHere ? [] : [`cd ${/^[\w./-]+$/.test(folder) ? folder : JSON.stringify(folder)}`]),
    `npx millrace ${RUN_ARGUMENTS}`,
    'npx millrace test',
    'npx millrace new',
  ];
  const made = `Made a project in ${isHere ? 'this folder' : folder}: ${Object.keys(STARTER).join(', ')}`;
  return [made, '', 'Next:', ...commands.map((command) => `  ${command}`)].join('\n');
}
