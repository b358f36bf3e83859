import { existsSync } from 'node:fs';
import type { Entry } from '../../catalog/catalog.js';
import { replaceFile } from '../../catalog/replace-file.js';
import type { NewFunctionReply } from '../api.js';
import { addToFile } from './add-to-file.js';
import { TEMPLATES } from './kinds/index.js';
import { type Answers, baseName, draftOf, requireFreeName } from './request.js';

/** Adds starting code to the project in the current folder. `approve` may refuse a file before any is written. */
export function addFunction(
  answers: Answers,
  entries: readonly Entry[],
  approve: (file: string) => void = () => {},
): NewFunctionReply {
  requireFreeName(answers.kind, answers.name, entries);
  const draft = draftOf(answers);
  const template = TEMPLATES[answers.kind];
  const file = `functions/${baseName(answers.name)}.ts`;
  const testFile = `test/${answers.name.replace(':', '-')}-${answers.kind}.test.yaml`;
  const test = existsSync(testFile) ? undefined : template.appTest?.(draft);
  for (const each of test ? [file, testFile] : [file]) approve(each);

  const isNewFile = !existsSync(file);
  addToFile(file, draft, answers.kind, template);
  if (test) replaceFile(testFile, test);
  return { file, isNewFile, testFile: test && testFile };
}
