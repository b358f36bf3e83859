import { type Input, InputFile } from '../../pipeline/files/input-file.js';
import type { Batches, Rejection, Row } from '../../pipeline/files/rows.js';
import { textInput } from '../../pipeline/io/records.js';
import { WorkbenchError } from '../errors.js';
import type { ProjectFiles } from '../files.js';
import type { InputStep } from './rehearsal.js';

/** Opens a step's file or text, and reads no more of it than the first rows. */
export async function firstRows<Opened extends { readonly batches: Batches }>(
  step: InputStep,
  limit: number,
  files: ProjectFiles,
  open: (input: Input) => Promise<Opened>,
): Promise<Opened & { readonly rows: (Row | Rejection)[]; readonly name: string }> {
  if (step.kind === 'file' && !files.has(step.path))
    throw new WorkbenchError(`There is no file ${step.path}`, 'not-found');
  const reading = new AbortController();
  // The prefix keeps a file named "-" from being taken for standard input.
  const input =
    step.kind === 'file'
      ? new InputFile(step.path.replace(/^-$/, './-'), reading.signal)
      : textInput('events', step.text);
  try {
    const opened = await open(input);
    let rows: (Row | Rejection)[] = [];
    for await (const batch of opened.batches) {
      rows = rows.concat(batch.slice(0, limit - rows.length));
      if (rows.length === limit) break;
    }
    return { ...opened, rows, name: input.name };
  } finally {
    reading.abort();
  }
}
