type Values = ArrayLike<unknown>;

/** Whole numbers from 0 up to here find their ids in a plain table. */
const DIRECT_LIMIT = 2 ** 21;
/** Up to this length, hashing a text here is quicker than asking a Map. */
const SHORT_TEXT = 8;
/** Unknown to whoever wrote the data, so that no file can be made to collide. */
const SEED = (Math.random() * 2 ** 32) | 1;

export function hashWhole(value: number): number {
  const low = Math.imul((value | 0) ^ SEED, 0x85ebca6b);
  return Math.imul((low ^ (low >>> 15)) + ((value * 2 ** -32) | 0), 0x9e3779b1);
}

export function hashText(text: string): number {
  let hash = SEED;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ text.charCodeAt(at), 0x9e3779b1);
  return hash;
}

/**
 * Numbers its keys from 0, in the order of their first coming. A key that has none gives -1. Whole numbers and short
 * texts, the usual keys, bypass the Map; each has a method that generated code calls where it knows the type.
 */
export class Dictionary {
  size = 0;
  private readonly others = new Map<unknown, number>();
  // These hold an id plus one, which leaves 0 for a free place.
  private direct = new Int32Array(0);
  private readonly wholes = new Table<number>(new Float64Array(8), (size) => new Float64Array(size), hashWhole);
  private readonly texts = new Table<string>(new Array(8).fill(''), (size) => new Array(size).fill(''), hashText);

  find(key: unknown): number {
    if (typeof key === 'string') return this.findText(key);
    if (!Number.isSafeInteger(key)) return this.others.get(key) ?? -1;
    const { keys, entries, shift } = this.wholes;
    if ((key as number) >= 0 && (key as number) < DIRECT_LIMIT) return (this.direct[key as number] ?? 0) - 1;
    let slot = hashWhole(key as number) >>> shift;
    while (keys[slot] !== key && entries[slot] !== 0) slot = (slot + 1) & (entries.length - 1);
    return (entries[slot] as number) - 1;
  }

  findWhole(key: unknown): number {
    const { direct } = this;
    return typeof key === 'number' && key >= 0 && key < direct.length
      ? (direct[key | 0] as number) - 1
      : this.find(key);
  }

  findText(key: unknown): number {
    if (typeof key !== 'string' || key.length > SHORT_TEXT) return this.others.get(key) ?? -1;
    const { keys, entries, shift } = this.texts;
    let slot = hashText(key) >>> shift;
    while (entries[slot] !== 0 && keys[slot] !== key) slot = (slot + 1) & (entries.length - 1);
    return (entries[slot] as number) - 1;
  }

  intern(key: unknown): number {
    const known = this.find(key);
    if (known >= 0) return known;
    const id = this.size++;
    if (typeof key === 'string' && key.length <= SHORT_TEXT) this.texts.add(key, id + 1);
    else if (typeof key !== 'number' || !Number.isSafeInteger(key)) this.others.set(key, id);
    else if (key < 0 || key >= DIRECT_LIMIT) this.wholes.add(key, id + 1);
    else {
      if (key >= this.direct.length) this.widenDirect(key);
      this.direct[key] = id + 1;
    }
    return id;
  }

  /** Leaves out `direct`, which has a fixed limit. */
  get bytes(): number {
    return 12 * (this.wholes.entries.length + this.texts.entries.length) + 48 * this.others.size;
  }

  private widenDirect(key: number): void {
    const wider = new Int32Array(2 ** (32 - Math.clz32(key | 15)));
    wider.set(this.direct);
    this.direct = wider;
  }
}

/** Open addressing, at most half full. */
class Table<Key> {
  entries = new Int32Array(8);
  shift = 29;
  private count = 0;

  constructor(
    public keys: Record<number, Key>,
    private readonly makeKeys: (size: number) => Record<number, Key>,
    private readonly hash: (key: Key) => number,
  ) {}

  add(key: Key, entry: number): void {
    if (++this.count * 2 > this.entries.length) {
      const { keys, entries } = this;
      this.keys = this.makeKeys(2 * entries.length);
      this.entries = new Int32Array(2 * entries.length);
      this.shift--;
      for (let slot = 0; slot < entries.length; slot++)
        if (entries[slot] !== 0) this.put(keys[slot] as Key, entries[slot] as number);
    }
    this.put(key, entry);
  }

  private put(key: Key, entry: number): void {
    const { entries } = this;
    let slot = this.hash(key) >>> this.shift;
    while (entries[slot] !== 0) slot = (slot + 1) & (entries.length - 1);
    this.keys[slot] = key;
    entries[slot] = entry;
  }
}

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
    codes[row] = known < 0 ? dictionary.intern(texts[row]) : known;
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
