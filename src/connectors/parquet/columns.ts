import type { DecodedArray, SchemaTree } from 'hyparquet';
import { assembleColumn } from 'hyparquet/src/assemble.js';
import { convert as annotate, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { isFlatColumn } from 'hyparquet/src/schema.js';
import type { AsyncPages } from 'hyparquet/src/types.js';
import { apply, type Layout } from './layout.js';
import type { Reading } from './leaves.js';
import { type Chunk, countBelow, type Page, readPages, type Values } from './pages.js';

/** The high half of a 64-bit number that a double holds exactly lies within this. */
const SAFE_HIGH = 2 ** 21 - 1;

/** The engine's values of one column of a row group, from a chunk for each of its leaves. */
export function readColumn(chunks: readonly Chunk[], layout: Layout, rows: number): Values {
  const [first] = chunks;
  if (!first) throw new Error('the footer does not say where it is');
  if (isFlatColumn(first.schemaPath)) {
    const pages = readPages(first, (stored) => converted(annotated(stored, first), layout));
    const values = joined(pages.map(withNulls));
    checkRows(values.length, rows);
    return values;
  }
  const leaves = new Map(chunks.map((chunk) => [chunk.metadata.path_in_schema.join('.'), readLeaf(chunk, rows)]));
  return assembleColumn(layout.node, leaves, DEFAULT_PARSERS, 0, rows).map((each) => apply(layout.convert, each));
}

function checkRows(found: number, rows: number): void {
  if (found !== rows) throw new Error(`it has ${found} values for ${rows} rows`);
}

function readLeaf(chunk: Chunk, rows: number): AsyncPages {
  const pages = readPages(chunk, (stored) => annotated(stored, chunk));
  const repetitionLevels = concatenated(
    pages.map(({ repetitions }) => repetitions),
    Uint32Array,
  );
  const definitionLevels = concatenated(
    pages.map(({ definitions }) => definitions),
    Uint32Array,
  );
  checkRows(repetitionLevels.length > 0 ? countBelow(repetitionLevels, 1) : Number(chunk.metadata.num_values), rows);
  return { data: pages.map(({ values }) => values as DecodedArray), skipped: 0, repetitionLevels, definitionLevels };
}

function annotated(stored: DecodedArray, { metadata, schemaPath }: Chunk): DecodedArray {
  const { type, codec, path_in_schema: pathInSchema } = metadata;
  const { element } = schemaPath.at(-1) as SchemaTree;
  return annotate(stored, { type, codec, pathInSchema, element, schemaPath, parsers: DEFAULT_PARSERS, utf8: false });
}

/** Numbers stay unboxed. */
function converted(stored: Values, { type, convert }: Reading): Values {
  const page = (stored instanceof BigInt64Array && safeNumbers(stored)) || stored;
  if (!convert || (type === 'long' && page !== stored)) return page;
  const values = new Array<unknown>(page.length);
  for (let at = 0; at < page.length; at++) values[at] = convert(page[at] as never);
  return values;
}

function withNulls({ values, definitions }: Page): Values {
  if (values.length >= definitions.length) return values;
  const all = new Array<unknown>(definitions.length).fill(null);
  for (let at = 0, next = 0; at < all.length; at++) if (definitions[at] === 1) all[at] = values[next++];
  return all;
}

function joined(pages: readonly Values[]): Values {
  if (pages.length === 1) return pages[0] as Values;
  if (!pages.every(ArrayBuffer.isView))
    return ([] as unknown[]).concat(...pages.map((page) => (Array.isArray(page) ? page : Array.from(page))));
  const areSmall = pages.every((page) => page instanceof Int32Array);
  return concatenated<Int32Array | Float64Array>(pages, areSmall ? Int32Array : Float64Array);
}

function concatenated<T extends Int32Array | Uint32Array | Float64Array>(
  parts: readonly Values[],
  Numbers: new (length: number) => T,
): T {
  const numbers = new Numbers(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts as readonly ArrayLike<number>[]) {
    numbers.set(part, offset);
    offset += part.length;
  }
  return numbers;
}

/** Reads the halves of each value, which makes no bigint. Gives nothing if one is beyond 2^53. */
function safeNumbers(page: BigInt64Array): Int32Array | Float64Array | undefined {
  const halves = new Int32Array(page.buffer, page.byteOffset, 2 * page.length);
  const numbers = new Float64Array(page.length);
  let areSmall = true;
  for (let at = 0; at < numbers.length; at++) {
    const low = halves[2 * at] as number;
    const high = halves[2 * at + 1] as number;
    if (high > SAFE_HIGH || high < -SAFE_HIGH) return undefined;
    if (high !== low >> 31) areSmall = false;
    numbers[at] = high * 2 ** 32 + (low >>> 0);
  }
  return areSmall ? new Int32Array(numbers) : numbers;
}
