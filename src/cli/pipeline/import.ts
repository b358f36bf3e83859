import { existsSync } from 'node:fs';
import { replaceFile } from '../../catalog/replace-file.js';
import { isExport } from '../../pipeline/streamsets/export.js';
import { importPipeline } from '../../pipeline/streamsets/index.js';
import { CommandError, reasonOf } from '../exit.js';
import { readText } from '../files/source-text.js';
import { logger } from '../terminal/messages.js';
import { printResult } from '../terminal/results.js';

export function importExport([file = '', ...others]: readonly string[], out: string | undefined): void {
  if (others.length > 0) throw new CommandError('import takes one StreamSets export at a time');
  const text = readText(file);
  if (!isExport(text)) throw new CommandError(`${file} is not a StreamSets export: it has no "pipelineConfig"`);
  const { yaml, notes } = importPipeline({ name: file, text });
  for (const note of notes) logger.warn(note);
  try {
    if (out === undefined) printResult(yaml);
    else if (existsSync(out)) throw new Error('file already exists');
    else replaceFile(out, yaml);
  } catch (error) {
    throw out === undefined ? error : new CommandError(`cannot write ${out}: ${reasonOf(error)}`);
  }
}
