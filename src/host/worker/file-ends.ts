// A file that is read once, or is whole only when the run ends, could not be taken up again after a crash.
import { statSync } from 'node:fs';
import { formatOfFile } from '../../catalog/formats.js';
import type { CompiledPipeline } from '../../pipeline/compile.js';
import type { Origin, Target } from '../../pipeline/ends.js';
import { STANDARD } from '../../pipeline/files/input-file.js';
import type { RunningStage } from '../../pipeline/running-stage.js';
import type { Diagnostic } from '../../plan/diagnostic.js';
import type { Field } from '../../sdk/index.js';

/** For each format with a record on each line, the `map` that reads or writes the same. */
const MAPS: Readonly<Record<string, string>> = {
  jsonl: 'json',
  lines: 'text',
  weblog: 'weblog',
  csv: '{ type: csv, options: { header: true } }',
};

const quoted = (text: string): string => (/^[\w./-]+$/.test(text) ? text : JSON.stringify(text));

/** Refuses each stage that reads or writes a file, and spells out the stage to put in its place. */
export function fileEnds({ flow, origin, destinations, catalog }: CompiledPipeline): Diagnostic[] {
  const problem = ({ span }: RunningStage, key: string, hint: string): Diagnostic => ({
    code: 'not-on-a-server',
    message: `A server runs a pipeline without end, so it cannot use this "${key}" stage`,
    span,
    hint,
  });

  function insteadOfReading(from: Origin): string {
    const requests = `write "read: '-'" and send the records as JSON to POST /api/apps/NAME/streams/in`;
    if (from.kind !== 'read') return `In its place, ${requests}.`;
    const format = from.format ?? formatOfFile(catalog, 'extractor', from.pattern ?? from.path);
    const isFolder = statSync(from.path, { throwIfNoEntry: false })?.isDirectory() ?? false;
    const source = fileEnd(`${isFolder ? 'dir' : 'file'}.uri: ${quoted(from.path)}`, format?.name, from.columns);
    return source
      ? `To follow it on the server's machine, write "source: ${source}". Or ${requests}.`
      : `A server follows only files of ${Object.keys(MAPS).join(', ')}. In its place, ${requests}.`;
  }

  function insteadOfWriting(to: Target & { kind: 'write' }): string {
    const format = to.format ?? formatOfFile(catalog, 'outputer', to.template);
    const isKept = to.fixedPath !== undefined && !to.isFolder && MAPS[format?.name ?? ''] !== undefined;
    const sink = isKept
      ? fileEnd(`file.uri: ${quoted(to.template)}`, format?.name, to.columns)
      : fileEnd('file.uri: out.jsonl', 'jsonl', undefined);
    return `To append to a file on the server's machine, write "sink: ${sink}". Or write "write: '-'" and use "millrace tail".`;
  }

  const readsOnce = origin.kind === 'data' || (origin.kind === 'read' && origin.path !== STANDARD);
  return [
    ...(readsOnce ? [problem(flow.origin, origin.kind, insteadOfReading(origin))] : []),
    ...destinations.flatMap(({ stage, target }) =>
      target.kind === 'write' && target.fixedPath !== STANDARD ? problem(stage, 'write', insteadOfWriting(target)) : [],
    ),
  ];
}

/** The settings of a file source or sink, as YAML. Nothing for a format that no mapping stands in for. */
function fileEnd(place: string, format = '', columns: readonly Field[] | undefined): string | undefined {
  if (!Object.hasOwn(MAPS, format)) return undefined;
  const listed = columns?.map(({ name, type }) => `${quoted(name)}: ${quoted(type)}`).join(', ');
  const needed = listed ?? (format === 'csv' ? 'NAME: string, …' : undefined);
  return `{ type: file, options: { ${place} }, map: ${MAPS[format]}${needed ? `, columns: { ${needed} }` : ''} }`;
}
