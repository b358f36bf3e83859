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

export function hashPair(a: number, b: number): number {
  const first = Math.imul(a ^ SEED, 0x85ebca6b);
  return Math.imul((first ^ (first >>> 15)) + b, 0x9e3779b1);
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
    if ((key as number) >= 0 && (key as number) < DIRECT_LIMIT) return this.findDirect(key as number);
    let slot = hashWhole(key as number) >>> shift;
    while (keys[slot] !== key && entries[slot] !== 0) slot = (slot + 1) & (entries.length - 1);
    return (entries[slot] as number) - 1;
  }

  findWhole(key: unknown): number {
    return typeof key === 'number' && key >= 0 && key < DIRECT_LIMIT ? this.findDirect(key) : this.find(key);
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
    return known >= 0 ? known : this.add(key);
  }

  /** For a key that is known to be new. */
  add(key: unknown): number {
    const id = this.size++;
    if (typeof key === 'string' && key.length <= SHORT_TEXT) this.texts.add(key, id + 1);
    else if (typeof key !== 'number' || !Number.isSafeInteger(key)) this.others.set(key, id);
    else if (key < 0 || key >= DIRECT_LIMIT) this.wholes.add(key, id + 1);
    else {
      if (key >= this.direct.length) this.widenDirect(key);
      this.direct[key | 0] = id + 1;
    }
    return id;
  }

  /** Leaves out `direct`, which has a fixed limit. */
  get bytes(): number {
    return 12 * (this.wholes.entries.length + this.texts.entries.length) + 48 * this.others.size;
  }

  /** Without `| 0`, each whole number that V8 holds as a double would undo its optimising of the caller. */
  private findDirect(key: number): number {
    return key < this.direct.length ? (this.direct[key | 0] as number) - 1 : -1;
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
