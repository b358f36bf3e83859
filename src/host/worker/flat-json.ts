import { isUtf8 } from 'node:buffer';
import { EXACT_DIGITS, POWERS_OF_TEN } from '../../connectors/values/numbers.js';
import { copyOf } from '../../connectors/values/read.js';

const [TAB, LINE_FEED, RETURN, SPACE, QUOTE, COMMA, MINUS, POINT, ZERO, NINE, COLON] = [
  9, 10, 13, 32, 34, 44, 45, 46, 48, 57, 58,
];
const [OPEN_ARRAY, BACKSLASH, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT, LAST_ASCII] = [91, 92, 93, 123, 125, 127];

const NUMBER = /-?\d{1,30}(\.\d{1,30})?([eE][+-]?\d{1,3})?/y;
const WORDS = [null, true, false].map((value) => ({ word: String(value), value }));

/** A member's name as it was written, with its quotes, and its place among the wanted names or -1. */
interface Key {
  readonly spelling: Uint8Array;
  readonly column: number;
}

/**
 * Reads the usual body, an array or lines of flat objects that all have these members, into a row for each object.
 * It makes no objects and no names, so it is quicker than `parseJson`, whose values it gives. For any other body,
 * be it good or bad, it gives undefined.
 */
export function readFlatJson(body: Uint8Array, names: readonly string[]): unknown[][] | undefined {
  if (!isUtf8(body)) return undefined;
  return new Scanner(Buffer.from(body.buffer, body.byteOffset, body.length), names).rows();
}

/** Each method gives undefined for what it leaves to the general reader. */
class Scanner {
  private at = 0;
  /** A character for each byte. A slice of it is the quickest way to a short string. */
  private readonly text: string;
  /** Those of the last object, in order. The next one mostly has the same. */
  private readonly keys: Key[] = [];
  private isArray = false;

  constructor(
    private readonly bytes: Buffer,
    private readonly names: readonly string[],
  ) {
    this.text = bytes.toString('latin1');
  }

  rows(): unknown[][] | undefined {
    const rows: unknown[][] = [];
    this.isArray = this.take(OPEN_ARRAY);
    do {
      if (!this.isArray && this.peek() === undefined) break;
      const row = this.row();
      if (!row) return undefined;
      rows.push(row);
    } while (this.take(this.isArray ? COMMA : LINE_FEED));
    return (!this.isArray || this.take(CLOSE_ARRAY)) && this.peek() === undefined ? rows : undefined;
  }

  private row(): unknown[] | undefined {
    if (!this.take(OPEN_OBJECT)) return undefined;
    const row = new Array<unknown>(this.names.length);
    let missing = row.length;
    let position = 0;
    do {
      const column = this.column(position++);
      if (column === undefined || !this.take(COLON)) return undefined;
      const value = this.value();
      if (value === undefined) return undefined;
      if (column < 0) continue;
      if (row[column] === undefined) missing--;
      row[column] = value;
    } while (this.take(COMMA));
    return missing === 0 && this.take(CLOSE_OBJECT) ? row : undefined;
  }

  private column(position: number): number | undefined {
    if (this.peek() !== QUOTE) return undefined;
    const { bytes, at } = this;
    const expected = this.keys[position];
    if (expected) {
      const { spelling } = expected;
      let same = 1;
      while (same < spelling.length && bytes[at + same] === spelling[same]) same++;
      if (same === spelling.length) {
        this.at += same;
        return expected.column;
      }
    }
    const name = this.string();
    if (name === undefined) return undefined;
    const column = this.names.indexOf(name);
    this.keys[position] = { spelling: bytes.subarray(at, this.at), column };
    return column;
  }

  private value(): unknown {
    const first = this.peek() ?? 0;
    if (first === QUOTE) return this.string();
    return first <= NINE ? this.number() : this.word();
  }

  private word(): unknown {
    const found = WORDS.find(({ word }) => this.text.startsWith(word, this.at));
    this.at += found?.word.length ?? 0;
    return found?.value;
  }

  private string(): string | undefined {
    const { bytes } = this;
    const start = this.at + 1;
    let end = start;
    let isAscii = true;
    let hasEscape = false;
    for (let byte = bytes[end] ?? 0; byte !== QUOTE; byte = bytes[++end] ?? 0) {
      if (byte < SPACE) return undefined;
      if (byte > LAST_ASCII) isAscii = false;
      if (byte !== BACKSLASH) continue;
      hasEscape = true;
      end++;
    }
    this.at = end + 1;
    if (hasEscape) return unescaped(bytes.toString('utf8', start - 1, end + 1));
    if (!isAscii) return bytes.toString('utf8', start, end);
    return copyOf(this.text, start, end);
  }

  private number(): number | bigint | undefined {
    const { bytes } = this;
    const isNegative = bytes[this.at] === MINUS;
    const start = isNegative ? this.at + 1 : this.at;
    let end = start;
    let point = -1;
    let digits = 0;
    let byte = bytes[end] ?? 0;
    for (; ; byte = bytes[++end] ?? 0) {
      if (byte >= ZERO && byte <= NINE) digits = 10 * digits + (byte - ZERO);
      else if (byte === POINT && point < 0) point = end;
      else break;
    }
    const whole = (point < 0 ? end : point) - start;
    const places = point < 0 ? 0 : end - point - 1;
    if (whole === 0 || (whole > 1 && bytes[start] === ZERO) || point === end - 1) return undefined;
    const hasExponent = byte > NINE && byte !== CLOSE_OBJECT;
    if (hasExponent || whole + places > EXACT_DIGITS) return this.longNumber();
    this.at = end;
    const size = places === 0 ? digits : digits / (POWERS_OF_TEN[places] as number);
    return isNegative ? -size : size;
  }

  /** What is left of a number that is longer still is no comma, and so ends the reading. */
  private longNumber(): number | bigint {
    NUMBER.lastIndex = this.at;
    const [spelled = '', fraction, exponent] = NUMBER.exec(this.text) ?? [];
    this.at += spelled.length;
    const number = Number(spelled);
    return fraction || exponent || Number.isSafeInteger(number) ? number : BigInt(spelled);
  }

  private take(byte: number): boolean {
    if (this.peek() !== byte) return false;
    this.at++;
    return true;
  }

  /** The next byte that is no white space. Outside an array, the end of a line ends an event. */
  private peek(): number | undefined {
    const { bytes } = this;
    for (; this.at < bytes.length; this.at++) {
      const byte = bytes[this.at] as number;
      if (byte > SPACE || !(byte === SPACE || byte === TAB || byte === RETURN || (byte === LINE_FEED && this.isArray)))
        return byte;
    }
    return undefined;
  }
}

function unescaped(quoted: string): string | undefined {
  try {
    return JSON.parse(quoted);
  } catch {
    return undefined;
  }
}
