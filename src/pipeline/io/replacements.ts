import { formatOfFile } from '../../catalog/formats.js';
import type { CompiledPipeline, Destination } from '../compile.js';
import { CommandError } from '../files/exit.js';
import { labelled } from '../files/flags.js';
import type { Writing } from './file-destination.js';

/** The destinations, with the files of `--output` in place of their own. */
export function withOutputs(
  { destinations, catalog }: CompiledPipeline,
  outputs: readonly string[] = [],
): Destination[] {
  const real = destinations.filter(({ target }) => target.kind !== 'trash');
  const candidates = real.length > 0 ? real : destinations;
  const names = destinations.map(({ stage }) => stage.name).join(', ');
  const paths = new Map<Destination, string>();
  for (const { name, value } of outputs.map(labelled)) {
    const found = name === undefined ? candidates : destinations.filter(({ stage }) => stage.name === name);
    const [only] = found;
    if (!only || found.length > 1)
      throw new CommandError(
        `--output must name one of the destinations ${names}, as in ${candidates[0]?.stage.name}=${value}`,
      );
    if (paths.has(only)) throw new CommandError(`--output is given twice for ${only.stage.name}`);
    paths.set(only, value);
  }

  return destinations.map((destination) => {
    const path = paths.get(destination);
    if (path === undefined) return destination;
    const { stage, target } = destination;
    const own: Partial<Writing> = target.kind === 'write' ? target : {};
    const ownFormat = own.format ?? formatOfFile(catalog, 'outputer', own.fixedPath ?? '');
    const format = formatOfFile(catalog, 'outputer', path) ?? own.format;
    const replacement = {
      kind: 'write',
      template: path,
      fixedPath: path,
      pathFor: () => path,
      isFolder: false,
      prefix: '',
      extension: undefined,
      format,
      options: format === ownFormat ? (own.options ?? []) : [],
      columns: own.columns,
      dates: own.dates ?? 'iso',
    } as const;
    return { stage, target: replacement };
  });
}
