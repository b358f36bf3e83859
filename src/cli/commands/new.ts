import { isatty } from 'node:tty';
import { loadProject } from '../../catalog/project.js';
import { STDIN, STDOUT } from '../../pipeline/files/descriptors.js';
import { addFunction } from '../../workbench/new/index.js';
import { type Answers, kindNamed } from '../../workbench/new/request.js';
import { CommandError } from '../exit.js';
import { printMessage } from '../terminal/messages.js';

/** What a shell reports for Ctrl-C. */
const INTERRUPTED = 130;

export async function newFunction(
  kind: string | undefined,
  name: string | undefined,
  flags: Pick<Answers, 'signature' | 'description'>,
): Promise<void> {
  const given = { ...flags, kind: kind === undefined ? undefined : kindNamed(kind), name };
  const { entries } = await loadProject(process.cwd());
  let answers: Answers | undefined;
  if (given.kind !== undefined && name !== undefined) answers = { ...flags, kind: given.kind, name };
  else if (isatty(STDIN) && isatty(STDOUT)) answers = await (await import('../new/wizard.js')).ask(given, entries);
  else throw new CommandError('with no terminal to ask on, give a kind and a name: millrace new scalar trade:fee');
  if (!answers) {
    process.exitCode = INTERRUPTED;
    return;
  }

  const { file, isNewFile, testFile } = addFunction(answers, entries);
  printMessage(`${isNewFile ? 'Wrote' : 'Added to'} ${file}: the ${answers.kind} ${answers.name}`);
  if (testFile) printMessage(`Wrote ${testFile}: its example`);
  printMessage(`Try it with: millrace test ${testFile ?? answers.name}`);
}
