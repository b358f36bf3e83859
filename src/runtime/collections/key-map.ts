type Level = Map<unknown, unknown>;

/**
 * Values by a key of one or more parts, in nested maps so that no key is ever glued into text.
 * A key is one `keyOf` value, or an array of them if it has several parts. Generated code looks values up in `root` itself.
 *
 * A value that falls vacant stays for a while, because its key is likely to come again and deleting from a Map
 * is slow. Sweeps keep the vacant ones under half of all, at a constant cost for each.
 */
export class KeyMap<V> {
  readonly root: Level = new Map();
  size = 0;
  private vacancies = 0;

  constructor(
    private readonly parts: number,
    /** Up to this size it is never swept. */
    private readonly slack: number,
  ) {}

  get(key: unknown): V | undefined {
    if (this.parts === 1) return this.root.get(key) as V | undefined;
    let found: unknown = this.root;
    for (const part of key as unknown[]) found = (found as Level | undefined)?.get(part);
    return found as V | undefined;
  }

  /** The key must be new. */
  add(key: unknown, value: V): V {
    if (this.parts === 1) this.root.set(key, value);
    else {
      const path = key as unknown[];
      let level = this.root;
      for (let part = 0; part < this.parts - 1; part++) {
        if (!level.has(path[part])) level.set(path[part], new Map());
        level = level.get(path[part]) as Level;
      }
      level.set(path[this.parts - 1], value);
    }
    this.size++;
    return value;
  }

  /** The key must be there. */
  delete(key: unknown): void {
    const deleteFrom = (level: Level, [part, ...rest]: unknown[]): void => {
      const next = level.get(part) as Level;
      if (rest.length > 0) deleteFrom(next, rest);
      if (rest.length === 0 || next.size === 0) level.delete(part);
    };
    if (this.parts === 1) this.root.delete(key);
    else deleteFrom(this.root, key as unknown[]);
    this.size--;
  }

  values(): V[] {
    let values: unknown[] = [...this.root.values()];
    for (let part = 1; part < this.parts; part++) values = values.flatMap((level) => [...(level as Level).values()]);
    return values as V[];
  }

  some(test: (value: V) => boolean): boolean {
    for (const value of this.parts === 1 ? this.root.values() : this.values()) if (test(value as V)) return true;
    return false;
  }

  /** Notes that a value may have fallen vacant. True if a `sweep` is now due. */
  vacated(): boolean {
    if (this.size <= this.slack || ++this.vacancies <= this.size / 2) return false;
    this.vacancies = 0;
    return true;
  }

  /** Deletes the values for which `isVacant` holds. */
  sweep(isVacant: (value: V) => boolean): void {
    const sweepLevel = (level: Level, depth: number): void => {
      level.forEach((value, part) => {
        if (depth < this.parts) {
          sweepLevel(value as Level, depth + 1);
          if ((value as Level).size === 0) level.delete(part);
        } else if (isVacant(value as V)) {
          level.delete(part);
          this.size--;
        }
      });
    };
    sweepLevel(this.root, 1);
  }
}
