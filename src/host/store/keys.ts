import type { RequestKey } from './entries.js';

/** Oldest first. */
export type SavedKeys = readonly (readonly [key: string, checksum: number, accepted: number])[];

/** The newest idempotency keys. */
export class Keys {
  private readonly known = new Map<string, SavedKeys[number]>();
  /** One iterator serves throughout: a new one would walk over all the deleted entries each time. */
  private readonly oldest = this.known.keys();

  constructor(
    private readonly limit: number,
    saved: SavedKeys,
  ) {
    for (const [key, checksum, accepted] of saved) this.add([key, checksum], accepted);
  }

  find(key: string): SavedKeys[number] | undefined {
    return this.known.get(key);
  }

  add([key, checksum]: RequestKey, accepted: number): void {
    this.known.set(key, [key, checksum, accepted]);
    if (this.known.size > this.limit) this.known.delete(this.oldest.next().value as string);
  }

  save(): SavedKeys {
    return [...this.known.values()];
  }
}
