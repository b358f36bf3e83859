import { existsSync, fdatasyncSync, ftruncateSync, readdirSync, writevSync } from 'node:fs';
import { type FileHandle, open, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Entry, Logged } from './entries.js';
import { storageError, writeDurably } from './files.js';
import {
  checkFileHeader,
  damaged,
  encodeFrame,
  FILE_HEADER_LENGTH,
  fileHeader,
  frameAt,
  hasFrameAfter,
  lengthOf,
} from './frames.js';

const SEGMENT = { magic: 'MRLG', noun: 'log' };
const SEGMENT_NAME = /^(\d{16})\.log$/;

/** Entries that were synced together. One frame holds them, so only the last frame of a log can be torn. */
interface Group {
  readonly first: number;
  readonly time: number;
  readonly entries: readonly Entry[];
}

export function segmentFile(folder: string, first: number): string {
  return path.join(folder, `${String(first).padStart(16, '0')}.log`);
}

/** The number of each segment's first entry, in order. */
export function segmentsIn(folder: string): number[] {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.flatMap((name) => SEGMENT_NAME.exec(name)?.[1] ?? []).map(Number);
}

/** The write-ahead log. One call at a time. */
export class Log {
  /** Bytes appended, counting those that were found on opening. */
  written = 0;

  private constructor(
    private readonly folder: string,
    private segment: { readonly file: string; readonly handle: FileHandle; size: number },
    /** The number that the next entry gets. */
    public next: number,
  ) {}

  static async create(folder: string): Promise<Log> {
    return new Log(folder, await newSegment(folder, 1), 1);
  }

  /** Reads the entries after a checkpoint's last, and cuts off a torn end. Any other damage is refused. */
  static async open(folder: string, after: number, warn: (message: string) => void): Promise<[Log, Logged[]]> {
    const all = segmentsIn(folder);
    const start = all.findLast((first) => first <= after + 1);
    if (start === undefined) throw damaged(folder, `the part of the log that holds entry ${after + 1} is missing`);
    const tail: Logged[] = [];
    let [next, size, written, file] = [start, 0, 0, ''];
    let torn = 0;
    for (const first of all.filter((each) => each >= start)) {
      if (first !== next) throw damaged(file, `it ends with entry ${next - 1}, but the log goes on with ${first}`);
      file = segmentFile(folder, first);
      const bytes = await readFile(file);
      const [entries, end] = readSegment(bytes, file, first);
      for (const logged of entries) if (logged.number > after) tail.push(logged);
      [next, size, torn] = [first + entries.length, end, bytes.length - end];
      written += end - FILE_HEADER_LENGTH;
    }
    if (next <= after) throw damaged(file, `it ends with entry ${next - 1}, but the checkpoint has seen ${after}`);
    const handle = await open(file, 'r+');
    if (torn > 0) {
      warn(`${file} ends in ${torn} bytes of a write that did not finish, which are left out`);
      await handle.truncate(size);
    }
    // The last process may have ended between writing and syncing, and what it wrote is now acknowledged to a retry.
    await handle.datasync();
    return [Object.assign(new Log(folder, { file, handle, size }, next), { written }), tail];
  }

  /** Resolves once the entries are on disk. After a `HostError` none of them is; after any other, that is unknown. */
  async append(time: number, entries: readonly Entry[], bodies: readonly Uint8Array[]): Promise<void> {
    try {
      const advance = this.write(time, entries, bodies);
      await this.segment.handle.datasync();
      advance();
    } catch (error) {
      this.takeBack(error);
    }
  }

  /** As `append`, but nothing else in the process runs meanwhile. */
  appendBlocking(time: number, entries: readonly Entry[], bodies: readonly Uint8Array[]): void {
    try {
      const advance = this.write(time, entries, bodies);
      fdatasyncSync(this.segment.handle.fd);
      advance();
    } catch (error) {
      this.takeBack(error);
    }
  }

  /** Starts a new segment, so that a checkpoint of this moment makes all older ones needless. */
  async rotate(): Promise<void> {
    const old = this.segment;
    if (old.size === FILE_HEADER_LENGTH) return;
    this.segment = await newSegment(this.folder, this.next);
    await old.handle.close();
  }

  close(): Promise<void> {
    return this.segment.handle.close();
  }

  /** Deletes the segments that hold nothing after this entry. It may run beside other calls. */
  async dropThrough(entry: number): Promise<void> {
    const passed = segmentsIn(this.folder).filter((first) => first <= entry + 1);
    for (const first of passed.slice(0, -1)) await rm(segmentFile(this.folder, first));
  }

  /** This only copies to the page cache. It gives the function that counts the entries in, once they are synced. */
  private write(time: number, entries: readonly Entry[], bodies: readonly Uint8Array[]): () => void {
    const { segment } = this;
    const parts = encodeFrame({ head: { first: this.next, time, entries } satisfies Group, bodies });
    const length = lengthOf(parts);
    // A short write is tried again, to learn its cause.
    for (let done = writevSync(segment.handle.fd, parts, segment.size); done < length; )
      done += writevSync(segment.handle.fd, [Buffer.concat(parts).subarray(done)], segment.size + done);
    return () => {
      segment.size += length;
      this.written += length;
      this.next += entries.length;
    };
  }

  private takeBack(cause: unknown): never {
    const { handle, size, file } = this.segment;
    ftruncateSync(handle.fd, size);
    fdatasyncSync(handle.fd);
    throw storageError(file, cause);
  }
}

async function newSegment(folder: string, first: number) {
  const file = segmentFile(folder, first);
  try {
    await writeDurably(file, [fileHeader(SEGMENT)]);
    return { file, handle: await open(file, 'r+'), size: FILE_HEADER_LENGTH };
  } catch (error) {
    // The old segment goes on, and would overlap this one.
    await rm(file, { force: true });
    throw error;
  }
}

/** The entries, and where the sound frames end. */
function readSegment(bytes: Buffer, file: string, first: number): [Logged[], number] {
  checkFileHeader(bytes, file, SEGMENT);
  const logged: Logged[] = [];
  let offset = FILE_HEADER_LENGTH;
  for (let frame = frameAt<Group>(bytes, offset); frame; frame = frameAt<Group>(bytes, offset)) {
    const { head, bodies, end } = frame;
    const number = first + logged.length;
    if (head.first !== number) throw damaged(file, `byte ${offset} starts entry ${head.first}, not ${number}`);
    for (const [index, entry] of head.entries.entries())
      logged.push({ number: number + index, time: head.time, entry, body: bodies[index] as Uint8Array });
    offset = end;
  }
  if (hasFrameAfter(bytes, offset))
    throw damaged(file, `entry ${first + logged.length}, at byte ${offset}, cannot be read, though later ones can`);
  return [logged, offset];
}
