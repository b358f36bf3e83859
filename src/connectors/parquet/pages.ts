import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { convert as annotate } from 'hyparquet/src/convert.js';
import type { ColumnDecoder, DataReader, DecodedArray } from 'hyparquet/src/types.js';
import type { Reading } from './leaves.js';

type Page = ArrayLike<unknown>;

/** The high half of a 64-bit number that a double holds exactly lies within this. */
const SAFE_HIGH = 2 ** 21 - 1;

/** The engine's values of a column with no nesting. A dictionary's entries are converted once, not once for each row. */
export function readFlat(reader: DataReader, decoder: ColumnDecoder, reading: Reading, rows: number): Page {
  const pages: Page[] = [];
  let dictionary: Page | undefined;
  for (let count = 0; count < rows; ) {
    const header = parquetHeader(reader);
    const { data = [] } = readPage(reader, header, decoder, dictionary as DecodedArray | undefined, 0);
    const { encoding } = header.data_page_header ?? header.data_page_header_v2 ?? {};
    if (encoding === undefined) dictionary = converted(annotate(data, decoder), reading);
    else {
      pages.push(dictionary && encoding.endsWith('_DICTIONARY') ? data : converted(data, reading));
      count += data.length;
    }
  }
  return pages.length === 1 ? (pages[0] as Page) : joined(pages);
}

/** Numbers with no null among them stay unboxed. */
function converted(stored: Page, { type, convert }: Reading): Page {
  const page = (stored instanceof BigInt64Array && safeNumbers(stored)) || stored;
  if (!convert || (type === 'long' && page !== stored)) return page;
  const values = new Array<unknown>(page.length);
  for (let at = 0; at < page.length; at++) values[at] = page[at] === null ? null : convert(page[at] as never);
  return values;
}

function joined(pages: readonly Page[]): Page {
  if (!pages.every(ArrayBuffer.isView))
    return ([] as unknown[]).concat(...pages.map((page) => (Array.isArray(page) ? page : Array.from(page))));
  const length = pages.reduce((sum, page) => sum + page.length, 0);
  const numbers = pages.every((page) => page instanceof Int32Array) ? new Int32Array(length) : new Float64Array(length);
  let offset = 0;
  for (const page of pages as readonly ArrayLike<number>[]) {
    numbers.set(page, offset);
    offset += page.length;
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
