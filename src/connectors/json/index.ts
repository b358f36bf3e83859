import {
  type Cuts,
  type Definition,
  type ExtractorContext,
  extractor,
  isWholeRecord,
  lineReader,
  type OptionsOf,
  outputer,
  parseJson,
  type Reader,
  recordTaker,
  type SplitContext,
  splitAtLines,
} from '../../sdk/index.js';
import { LENGTH_OPTION, withinMaxLength } from '../values/max-length.js';
import { VALUE_OPTIONS, ValueReader } from '../values/read.js';
import { rowToJson } from '../values/write.js';
import { inferMembers, objectOf, recordGuard } from './infer.js';
import { JsonSplitter } from './splitter.js';

const OPTIONS = { ...VALUE_OPTIONS, ...LENGTH_OPTION } as const;
type Context = ExtractorContext<OptionsOf<typeof OPTIONS>>;

function recordParser({ fields, needed, options }: Context): (text: string) => unknown[] {
  if (isWholeRecord(fields)) return (text) => [parseJson(text, false), text];
  const isNeeded = (_: unknown, index: number): boolean => needed?.[index] !== false;
  const valuesOf = new ValueReader(options).members(
    fields.map((field, at) => (isNeeded(field, at) ? field : { ...field, type: 'any' })),
  );
  const hasDecimals = fields.some(({ type }) => type.includes('decimal'));
  const inferred = fields.filter(isNeeded).filter((field) => field.inferred);
  const guard = inferred.length > 0 ? recordGuard(inferred, inferred.length === fields.length) : undefined;
  return (text) => {
    const record = objectOf(parseJson(text, hasDecimals));
    guard?.(record);
    return valuesOf(record);
  };
}

function splitUnlessArray(ctx: SplitContext<unknown>): Cuts {
  return /^\s*\{/.test(new TextDecoder().decode(ctx.file.read(0, 1024))) ? splitAtLines(ctx) : { starts: [] };
}

/** Files of JSON lines and JSON arrays are often given each other's extension. */
function linesOrArray(ctx: Context): Reader {
  const parse = withinMaxLength(ctx.options, recordParser(ctx));
  const lines = lineReader(ctx, parse);
  const array = new JsonSplitter(recordTaker(ctx, parse));
  let chosen: Reader | undefined;
  return {
    read(chunk) {
      if (!chosen && /\S/.test(chunk)) chosen = /^\s*\[/.test(chunk) ? array : lines;
      for (const reader of chosen ? [chosen] : [lines, array]) reader.read(chunk);
    },
    end: () => chosen?.end?.(),
  };
}

const json = {
  name: 'json',
  description: 'A JSON array of objects, or one object.',
  extensions: ['json'],
  nested: true,
};
const jsonLines = {
  name: 'jsonl',
  description: 'A JSON object on each line.',
  extensions: ['jsonl', 'ndjson'],
  nested: true,
};

export const jsonFormats: Definition[] = [
  extractor({
    ...json,
    options: OPTIONS,
    infer: inferMembers,
    open: (ctx) => new JsonSplitter(recordTaker(ctx, withinMaxLength(ctx.options, recordParser(ctx)))),
  }),
  extractor({ ...jsonLines, options: OPTIONS, open: linesOrArray, infer: inferMembers, split: splitUnlessArray }),
  outputer({
    ...json,
    open(ctx) {
      const toJson = rowToJson(ctx.fields);
      let isEmpty = true;
      return {
        write(row) {
          ctx.write(`${isEmpty ? '[' : ','}\n  ${toJson(row)}`);
          isEmpty = false;
        },
        end: () => ctx.write(isEmpty ? '[]\n' : '\n]\n'),
      };
    },
  }),
  outputer({
    ...jsonLines,
    open(ctx) {
      const toJson = rowToJson(ctx.fields);
      return { write: (row) => ctx.write(`${toJson(row)}\n`) };
    },
  }),
];
