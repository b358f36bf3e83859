import { writeFileSync } from 'node:fs';
import { isExport } from '../../pipeline/streamsets/export.js';
import { importPipeline } from '../../pipeline/streamsets/index.js';
import { CommandError, reasonOf } from '../exit.js';
import { readText } from '../files/source-text.js';
import { STDOUT, writeFully } from '../terminal/descriptors.js';
import { logger } from '../terminal/messages.js';

export function importExport([file = '', ...others]: readonly string[], out: string | undefined): void {
  if (others.length > 0) throw new CommandError('import takes one StreamSets export at a time');
  const text = readText(file);
  if (!isExport(text)) throw new CommandError(`${file} is not a StreamSets export: it has no "pipelineConfig"`);
  const { yaml, notes } = importPipeline({ name: file, text });
  for (const note of notes) logger.warn(note);
  try {
    if (out === undefined) writeFully(STDOUT, yaml);
    else writeFileSync(out, yaml, { flag: 'wx' });
  } catch (error) {
    throw out === undefined ? error : new CommandError(`cannot write ${out}: ${reasonOf(error)}`);
  }
}
