import type { Values } from './batches.js';
import { Dictionary } from './dictionary.js';

/** A column this long belongs to a table in memory, and is worth numbering once for all queries. */
const LONG_COLUMN = 2 ** 15;
const MOST_CODES = 2 ** 16;

interface Encoding {
  readonly codes: Uint16Array;
  /** By their codes. Looking these up touches less memory than a row's own copy would. */
  readonly distinct: readonly unknown[];
}

const encodings = new WeakMap<Values, Encoding | undefined>();

/** Works out, once for each long column, which of its rows have the same text. */
export function encodingOf(texts: Values): Encoding | undefined {
  if (texts.length < LONG_COLUMN) return undefined;
  if (!encodings.has(texts)) encodings.set(texts, encode(texts));
  return encodings.get(texts);
}

function encode(texts: Values): Encoding | undefined {
  const dictionary = new Dictionary();
  const codes = new Uint16Array(texts.length);
  const distinct: unknown[] = [];
  for (let row = 0; row < codes.length; row++) {
    const known = dictionary.findText(texts[row]);
    if (known < 0 && dictionary.size === MOST_CODES) return undefined;
    if (known < 0) distinct.push(texts[row]);
    codes[row] = known < 0 ? dictionary.add(texts[row]) : known;
  }
  return { codes, distinct };
}

/** Finds a column's texts in a dictionary by their rows, and looks at each different text only until it is found. */
export class CodedColumn {
  private readonly entries: Int32Array;

  private constructor(
    readonly texts: Values,
    private readonly codes: Uint16Array,
    private readonly distinct: readonly unknown[],
    private readonly dictionary: Dictionary,
  ) {
    this.entries = new Int32Array(distinct.length);
  }

  /** Nothing for a short column, or one with too many different texts. */
  static of(texts: Values, dictionary: Dictionary): CodedColumn | undefined {
    const encoding = encodingOf(texts);
    return encoding?.codes.length === texts.length
      ? new CodedColumn(texts, encoding.codes, encoding.distinct, dictionary)
      : undefined;
  }

  find(row: number): number {
    const code = this.codes[row] as number;
    if (this.entries[code] === 0) this.entries[code] = this.dictionary.findText(this.distinct[code]) + 1;
    return (this.entries[code] as number) - 1;
  }
}
