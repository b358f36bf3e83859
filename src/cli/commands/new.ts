import { existsSync } from 'node:fs';
import { isatty } from 'node:tty';
import { loadProject } from '../../catalog/project.js';
import { replaceFile } from '../../catalog/replace-file.js';
import { CommandError } from '../exit.js';
import { addToFile } from '../new/add-to-file.js';
import { TEMPLATES } from '../new/kinds/index.js';
import { type Answers, baseName, draftOf, kindNamed, requireFreeName } from '../new/request.js';
import { STDIN, STDOUT } from '../terminal/descriptors.js';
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

  requireFreeName(answers.kind, answers.name, entries);
  const draft = draftOf(answers);
  const template = TEMPLATES[answers.kind];
  const file = `functions/${baseName(answers.name)}.ts`;
  const isNewFile = !existsSync(file);
  addToFile(file, draft, answers.kind, template);
  printMessage(`${isNewFile ? 'Wrote' : 'Added to'} ${file}: the ${answers.kind} ${answers.name}`);

  const testFile = `test/${answers.name.replace(':', '-')}-${answers.kind}.test.yaml`;
  if (template.appTest && !existsSync(testFile)) {
    replaceFile(testFile, template.appTest(draft));
    printMessage(`Wrote ${testFile}: its example`);
  }
  printMessage(`Try it with: millrace test ${template.appTest ? testFile : answers.name}`);
}
