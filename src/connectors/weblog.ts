import {
  extractor,
  type Field,
  FormatError,
  isWholeRecord,
  lineReader,
  mapping,
  type OptionsOf,
  ValueError,
} from '../sdk/index.js';
import { LENGTH_OPTION, withinMaxLength } from './values/max-length.js';
import { matchNames } from './values/names.js';
import { ValueReader } from './values/read.js';

const QUOTED = String.raw`"([^"\\]*(?:\\.[^"\\]*)*)"`;
const ENTRY = new RegExp(
  String.raw`^\s*(\S+) (\S+) ([^[]+) \[([^\]]+)\] ${QUOTED} (\d{3}) (?:(\d+)|-)(?: ${QUOTED} ${QUOTED})?(?:\s|$)`,
);
const REQUEST = /^(\w+) (\S+)(?: HTTP\/([\d.]+))?$/;
const TIME = /^(\d\d)\/(\w{3})\/(\d{4}):(\S+) /;

/** The names are those of Logstash's and StreamSets' patterns. */
const COLUMNS: readonly Field[] = Object.entries({
  clientip: 'string',
  ident: 'string',
  auth: 'string',
  timestamp: 'timestamp',
  verb: 'string',
  request: 'string',
  httpversion: 'string',
  rawrequest: 'string',
  response: 'int',
  bytes: 'long',
  referrer: 'string',
  agent: 'string',
} as const).map(([name, type]) => ({ name, type }));

type Entry = Record<string, string | null>;

function parse(line: string, layout: 'common' | 'combined' | undefined, keepsLine: boolean): Entry {
  const match = ENTRY.exec(line);
  if (!match || (layout === 'combined' && match[8] === undefined))
    throw new ValueError(`the line is not in the ${layout ?? 'common or combined'} log format`);
  const [, clientip = '', ident = '', auth = '', timestamp = '', raw = '', response = '', bytes = null] = match;
  const [, verb = null, request = null, httpversion = null] = REQUEST.exec(raw) ?? [];
  const rawrequest = verb === null ? raw : null;
  const entry: Entry = { clientip, ident, auth, timestamp, verb, request, httpversion, rawrequest, response, bytes };
  if (layout !== 'common' && match[8] !== undefined) {
    entry.referrer = match[8];
    entry.agent = match[9] ?? null;
  }
  if (keepsLine) entry.originalLine = line;
  return entry;
}

const OPTIONS = { 'layout?': ['common', 'combined'], 'original-line?': 'bool' } as const;

function rowReader(fields: readonly Field[], options: OptionsOf<typeof OPTIONS>): (line: string) => unknown[] {
  const { layout, 'original-line': keepsLine = false } = options;
  if (isWholeRecord(fields)) return (line) => [parse(line, layout, keepsLine)];
  const known = [...COLUMNS.map(({ name }) => name), 'originalLine'];
  const matches = matchNames(
    fields.map(({ name }) => name),
    known,
  );
  const values = new ValueReader({});
  const columns = fields.map(({ name, type }, index) => {
    const key = known[matches[index]?.[0] ?? -1];
    if (key === undefined) throw new FormatError(`a web log has no column ${name}. It has ${known.join(', ')}`);
    const convert = values.json(type);
    if (key !== 'timestamp' || type === 'string') return (entry: Entry) => convert(entry[key] ?? null);
    return ({ timestamp }: Entry) => convert(timestamp?.replace(TIME, '$1-$2-$3 $4 '));
  });
  return (line) => {
    const entry = parse(line, layout, true);
    return columns.map((valueIn) => valueIn(entry));
  };
}

export const weblog = extractor({
  name: 'weblog',
  description: 'The access log of a web server, in the common or the combined format.',
  nested: true,
  options: { ...LENGTH_OPTION, ...OPTIONS },
  infer: () => ({ fields: COLUMNS }),
  open: (ctx) => lineReader(ctx, withinMaxLength(ctx.options, rowReader(ctx.fields, ctx.options))),
});

export const weblogMapping = mapping({
  name: 'weblog',
  description: "A line of a web server's access log, in the common or the combined format.",
  nested: true,
  options: OPTIONS,
  decoder(ctx) {
    if (ctx.paths) throw new ValueError('it takes no paths: name the attributes as the columns of a web log are named');
    const rowOf = rowReader(ctx.fields, ctx.options);
    return (line) => ctx.emit(rowOf(line));
  },
});
