import path from 'node:path';
import { formatOfFile, isGzipName } from '../../catalog/formats.js';
import type { App } from '../../engine/api.js';
import { locationOf, outputLocation } from '../../flink/locations.js';
import type { Route } from '../../pipeline/files/flags.js';
import { FormatOptions, formatNamed } from '../../pipeline/files/formats.js';
import { STANDARD } from '../../pipeline/files/input-file.js';
import type { Outputer } from '../../sdk/index.js';
import { CommandError } from '../exit.js';
import type { Setting } from './submission.js';

export interface FileOutput {
  readonly name: string;
  readonly folder: string;
  readonly format: Outputer;
  readonly isGzip: boolean;
  readonly isPrinted: boolean;
}

export async function fileOutputs(
  app: Pick<App, 'schema'> & { readonly plan: Pick<App['plan'], 'catalog'> },
  routes: readonly Route[],
  { flags, scratch }: Setting,
): Promise<FileOutput[]> {
  const { catalog } = app.plan;
  const options = new FormatOptions('--output-option', flags.outputOption);
  const outputs: FileOutput[] = [];
  for (const { name, path: written } of routes) {
    if (written === STANDARD) {
      if (scratch === undefined)
        throw new CommandError(`a cluster cannot write to standard output. Add --output ${name}=FOLDER`);
      const folder = locationOf(path.join(scratch, `output-${outputs.length}`));
      outputs.push({ name, folder, format: formatNamed(catalog, 'outputer', 'jsonl'), isGzip: false, isPrinted: true });
      continue;
    }
    const folder = outputLocation('--output', written, flags.resume !== undefined);
    const byName =
      flags.format === undefined ? formatOfFile(catalog, 'outputer', written.replace(/\/+$/, '')) : undefined;
    const format = byName ?? formatNamed(catalog, 'outputer', flags.format ?? 'jsonl');
    await options.open(format, (own) => format.open({ name, fields: app.schema(name), options: own, write: () => {} }));
    outputs.push({ name, folder, format, isGzip: isGzipName(written), isPrinted: false });
  }
  if (!outputs.some(({ isPrinted }) => isPrinted)) options.refuseUnused();
  return outputs;
}
