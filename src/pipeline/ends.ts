// Origins and destinations, as plain descriptions. Whoever runs the pipeline opens them.
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Catalog, Entry } from '../catalog/catalog.js';
import { formatOfFile } from '../catalog/formats.js';
import { guessOrList } from '../catalog/suggest.js';
import { encodingNamed } from '../engine/database/files/bytes.js';
import { hostZone } from '../library/el/host-zone.js';
import { bare, type PipelineRecord, type Value } from '../library/el/record/index.js';
import { type Zone, zoneOf } from '../library/shared/time/index.js';
import { refuse } from '../plan/problems.js';
import { type DefinitionOf, describeValue, type Field, parseType, readOptions, ValueError } from '../sdk/index.js';
import { checkTransport } from './io/transports.js';
import {
  type Compiled,
  expression,
  flag,
  group,
  oneOf,
  pairsOf,
  regex,
  text,
  type ValueOf,
  verbatim,
} from './settings/index.js';
import { EMPTY_RECORD } from './settings/reading.js';
import type { Shape } from './settings/shape.js';

type ConnectorKind = 'extractor' | 'outputer' | 'source' | 'sink';
type Options = readonly (readonly [string, string])[];

function named<K extends ConnectorKind>(kind: K, noun: string): Shape<Entry<DefinitionOf<K>>> {
  return text.map(
    (name, { catalog }, { span }) =>
      catalog.find([kind], name)[0] ??
      refuse(
        'unknown-name',
        `There is no ${noun} "${name}"`,
        span,
        guessOrList(name, catalog.names([kind]), 'There are'),
      ),
  );
}

const options = pairsOf(text, text).or([]).about('The options of the format, source or sink.');
const columns = pairsOf(text, text.map(parseType))
  .map((pairs): Field[] => pairs.map(([name, type]) => ({ name, type })))
  .optional()
  .about('Names and types, for a format or connector that has rows.');
const dates = oneOf(['iso', 'epoch']).or('iso').about('With "epoch", dates are written as milliseconds.');
const formatOf = <K extends 'extractor' | 'outputer'>(kind: K) =>
  named(kind, 'format')
    .map(({ definition }) => definition)
    .optional();

function checkOptions(
  kind: 'extractor' | 'outputer',
  catalog: Catalog,
  path: string,
  format: DefinitionOf<typeof kind> | undefined,
  given: Options,
): void {
  const known = format ?? formatOfFile(catalog, kind, path);
  if (known) readOptions(known.options, given);
}

const parsing = { format: formatOf('extractor'), options, columns };

const read = group(
  {
    path: text.about('A file, a folder, or - for standard input.'),
    pattern: text.optional().about("A glob that the names of a folder's files must match."),
    regex: regex.optional().about('The same as a regular expression.'),
    subfolders: flag.or(false),
    order: oneOf(['name', 'time']).or('name'),
    encoding: text
      .map((name) => encodingNamed(name, (problem) => new ValueError(`the encoding ${problem}`)))
      .optional(),
    ...parsing,
  },
  'path',
).map((settings, { catalog }) => {
  checkOptions('extractor', catalog, settings.pattern ?? settings.path, settings.format, settings.options);
  return { kind: 'read' as const, ...settings };
});

const data = group({ text, ...parsing }, 'text').map((settings, { catalog }) => {
  checkOptions('extractor', catalog, '', settings.format, settings.options);
  return { kind: 'data' as const, ...settings };
});

const map = group(
  {
    type: text.about('A mapping, such as json, csv, xml or text.'),
    options,
    attributes: pairsOf(text, text).optional().about('For a source: where to find each column.'),
    payload: text.optional().about('For a sink: a template with {{field}} in it.'),
  },
  'type',
)
  .optional()
  .about('How messages become records, or records messages.');

function transport<K extends 'source' | 'sink'>(kind: K) {
  const detail = kind === 'source' ? 'attributes' : 'payload';
  return group({ type: named(kind, kind), options, columns, map, ...(kind === 'sink' && { dates }) }, 'type').map(
    (settings, { catalog }, { span }) => {
      if (settings.map?.[detail === 'payload' ? 'attributes' : 'payload'] !== undefined)
        throw new ValueError(`the map of a ${kind} takes only "${detail}"`);
      checkTransport({ kind, ...settings }, catalog, span);
      return { kind, ...settings };
    },
  );
}

/** A path that may depend on the record, with the part of it that does not. */
const place = verbatim.map(async (node, reading) => {
  const use = { as: 'string', reads: 'record' } as const;
  const full = await reading.compile(node, use);
  const at = node.text.search(/\brecord\s*:/);
  const readsRecord = full.calls.some((name) => name.startsWith('record:'));
  const fixed = node.text.slice(0, Math.max(0, node.text.lastIndexOf('${', at)));
  return { full, lead: readsRecord ? await reading.compile({ ...node, text: fixed }, use) : undefined };
});

const write = group(
  {
    path: place.optional().about('A file, or - for standard output.'),
    folder: place.optional().about('A folder, in which each run makes a new file.'),
    prefix: text.or('part').about("The start of the names of a folder's files."),
    extension: text.optional(),
    time: expression('field').optional().about('The date that YYYY(), MM() and the like show. The default is now.'),
    zone: text.map(zoneOf).optional(),
    dates,
    format: formatOf('outputer'),
    options,
    columns,
  },
  'path',
).map(({ path, folder, time, zone, ...settings }, { catalog }) => {
  const where = path ?? folder;
  if (!where || (path && folder)) throw new ValueError('give either "path" or "folder"');
  const fixedPath = where.full.constant ? where.full.evaluate(EMPTY_RECORD) : undefined;
  checkOptions('outputer', catalog, fixedPath ?? where.full.text, settings.format, settings.options);
  const pathFor = (record: PipelineRecord, now: number): string =>
    placeFor(where, record, shifted(timeOf(time, record, now), zone));
  return { kind: 'write' as const, ...settings, isFolder: !path, template: where.full.text, fixedPath, pathFor };
});

function timeOf(time: Compiled<Value> | undefined, record: PipelineRecord, now: number): number {
  if (!time) return now;
  const date = bare(time.evaluate(record, { time: now }));
  if (date instanceof Date) return date.getTime();
  throw new ValueError(`"time" must give a date, not ${describeValue(date)}`);
}

/** `YYYY()` and its kin show the machine's zone, so they get the instant at which that shows the wanted zone's time. */
function shifted(time: number, zone: Zone | undefined): number {
  if (!zone) return time;
  const local = time + zone.offsetAt(time);
  return local - hostZone().offsetAt(local - hostZone().offsetAt(time));
}

function placeFor(
  { full, lead }: { full: Compiled<string>; lead: Compiled<string> | undefined },
  record: PipelineRecord,
  time: number,
): string {
  const path = full.evaluate(record, { time });
  if (!lead) return path;
  const base = resolve(`${lead.evaluate(record, { time })}x`, '..');
  const within = relative(base, resolve(path));
  if (isAbsolute(within) || within.split(sep)[0] === '..' || path.includes('\0'))
    throw new ValueError(`the record would be written to ${describeValue(path)}, which is outside ${base}`);
  return path === '-' ? './-' : path;
}

export const ORIGINS = {
  read: read.about('Reads a file, the files of a folder, or standard input.'),
  data: data.about('Reads text that stands in the pipeline itself.'),
  source: transport('source').about('Takes records from a source.'),
};

export const DESTINATIONS = {
  write: write.about('Writes to a file, to new files in a folder, or to standard output.'),
  sink: transport('sink').about('Gives records to a sink.'),
  trash: flag
    .map((isOn) => {
      if (!isOn) throw new ValueError('write "trash: true", or remove the stage');
      return { kind: 'trash' as const };
    })
    .about('Drops records, and counts them.'),
};

export type Origin = ValueOf<(typeof ORIGINS)[keyof typeof ORIGINS]>;
export type Target = ValueOf<(typeof DESTINATIONS)[keyof typeof DESTINATIONS]>;
