import {
  type Definition,
  describeValue,
  type ExtractorContext,
  extractor,
  isPlainObject,
  lineReader,
  type OptionsOf,
  outputer,
  parseJson,
  type Reader,
  recordTaker,
  ValueError,
} from '../../sdk/index.js';
import { VALUE_OPTIONS, ValueReader } from '../values/read.js';
import { rowToJson } from '../values/write.js';
import { JsonSplitter } from './splitter.js';

type Context = ExtractorContext<OptionsOf<typeof VALUE_OPTIONS>>;

function recordParser({ fields, options }: Context): (text: string) => unknown[] {
  const valuesOf = new ValueReader(options).members(fields);
  const hasDecimals = fields.some(({ type }) => type.includes('decimal'));
  return (text) => {
    const record = parseJson(text, hasDecimals);
    if (isPlainObject(record)) return valuesOf(record);
    throw new ValueError(`expected a JSON object, got ${describeValue(record)}`);
  };
}

/** Files of JSON lines and JSON arrays are often given each other's extension. */
function linesOrArray(ctx: Context): Reader {
  const parse = recordParser(ctx);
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

const json = { name: 'json', description: 'A JSON array of objects, or one object.', extensions: ['json'] };
const jsonLines = { name: 'jsonl', description: 'A JSON object on each line.', extensions: ['jsonl', 'ndjson'] };

export const jsonFormats: Definition[] = [
  extractor({ ...json, options: VALUE_OPTIONS, open: (ctx) => new JsonSplitter(recordTaker(ctx, recordParser(ctx))) }),
  extractor({ ...jsonLines, options: VALUE_OPTIONS, open: linesOrArray }),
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
