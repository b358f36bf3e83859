import { closeSync, readSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { openTemporary } from '../../runtime/batch/spill.js';
import { messageOf } from '../../sdk/index.js';
import { type FiledParcel, headOf } from './parcels.js';

/** Keeps a worker's parcels on disk until its stage can run, so that a shuffle need not fit in memory. */
export class ParcelFile {
  private descriptor: number | undefined;
  private size = 0;

  add(parcel: Buffer): FiledParcel {
    const [start, length] = [this.size, parcel.length];
    try {
      this.descriptor ??= openTemporary(tmpdir());
      writeFileSync(this.descriptor, parcel);
    } catch (cause) {
      const advice = 'Make room there, or start the task managers with another folder in TMPDIR';
      throw new Error(`A task cannot keep its rows in ${tmpdir()}: ${messageOf(cause)}. ${advice}`, { cause });
    }
    this.size += length;
    return { ...headOf(parcel), read: this.reader(this.descriptor, start, length) };
  }

  /** Its parcels can then no longer be read. */
  clear(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    [this.descriptor, this.size] = [undefined, 0];
  }

  /** Made apart from `add`, so that it cannot keep the parcel alive. */
  private reader(descriptor: number, start: number, length: number): () => Buffer {
    return () => {
      const bytes = Buffer.allocUnsafeSlow(length);
      readSync(descriptor, bytes, 0, length, start);
      return bytes;
    };
  }
}
