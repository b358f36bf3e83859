import { type ImportedFunction, importNames } from '../../catalog/import/import-names.js';
import { printable } from '../../catalog/marked-line.js';
import { SETTINGS_FILE } from '../../catalog/settings.js';
import { STDOUT, writeFully } from '../../pipeline/files/descriptors.js';
import { counted } from '../../sdk/counted.js';
import { CommandError } from '../exit.js';
import { isPipelineFile } from '../files/source-text.js';

export async function importFiles(files: readonly string[], { out }: { readonly out?: string }): Promise<void> {
  if (files.some(isPipelineFile)) return (await import('../pipeline/import.js')).importExport(files, out);
  if (out !== undefined) throw new CommandError(`--out is for a StreamSets export; names go into ${SETTINGS_FILE}`);
  const functions = await importNames(process.cwd(), files);
  const added = functions.filter(({ skipped }) => !skipped).map(({ name }) => name);
  const skipped = functions.flatMap(({ name, place, skipped }) =>
    skipped ? `${name} (${place.file}:${place.line}): ${skipped}` : [],
  );
  const toPort = functions.filter(({ portFile }) => portFile).map(portingTask);
  const lines = [
    `Added ${counted(added.length, 'name')} to ${SETTINGS_FILE}${added.length > 0 ? `: ${added.join(', ')}` : '.'}`,
    ...section('Not added', skipped),
    ...section('Left to port', [...new Set(toPort)]),
  ];
  writeFully(STDOUT, `${printable(lines.join('\n'))}\n`);
}

function portingTask({ name, class: owner, method, note, portFile }: ImportedFunction): string {
  const original = `${owner}${method ? `.${method}` : ''}${note ? ` (${note})` : ''}`;
  return `${name}: write ${original} as ${method ? `the export ${method}` : 'the default export'} of ${portFile}`;
}

function section(title: string, items: readonly string[]): string[] {
  return items.length > 0 ? ['', `${title}:`, ...items.map((item) => `  ${item}`)] : [];
}
