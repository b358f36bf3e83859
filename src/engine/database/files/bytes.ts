import { closeSync, createReadStream, fstatSync, openSync, readSync, type Stats, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { SeekableFile } from '../../../sdk/index.js';

const CHUNK = 2 ** 17;

/** A file as it was when it was listed. */
export interface FileVersion {
  readonly path: string;
  readonly size: number;
  /** Absent for a file that never changes. */
  readonly stamp?: string;
  /** Tells it from a copy that kept the size and the date. It is no part of the stamp, as a `chmod` moves it too. */
  readonly touched?: number;
}

function stampOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs}`;
}

export function versionOf(path: string): FileVersion {
  const stats = statSync(path);
  return { path, size: stats.size, stamp: stampOf(stats), touched: stats.ctimeMs };
}

/** Offsets that were worked out on one version of a file must not be used on another. */
function open({ path, stamp }: FileVersion): number {
  const descriptor = openSync(path, 'r');
  if (stamp === undefined || stampOf(fstatSync(descriptor)) === stamp) return descriptor;
  closeSync(descriptor);
  throw new Error('the file changed while the query ran');
}

/** It holds nothing open between reads. */
export function seekable(file: FileVersion): SeekableFile {
  return {
    size: file.size,
    read(start, end) {
      const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(end, file.size) - start));
      const descriptor = open(file);
      try {
        return new Uint8Array(bytes.buffer, 0, readSync(descriptor, bytes, 0, bytes.length, start));
      } finally {
        closeSync(descriptor);
      }
    },
  };
}

/** The usual name of an encoding, which is UTF-8 if none is given. */
export function encodingNamed(name: string | undefined, errorFor: (problem: string) => Error): string {
  try {
    return new TextDecoder(name).encoding;
  } catch {
    throw errorFor(`${name} is not known. Try utf-8, utf-16le or windows-1252`);
  }
}

export function isGzip(file: SeekableFile): boolean {
  const [first, second] = file.read(0, 2);
  return first === 0x1f && second === 0x8b;
}

export async function* rangeOf(file: FileVersion, start: number, end: number): AsyncGenerator<Uint8Array> {
  if (end > start) yield* createReadStream('', { fd: open(file), start, end: end - 1, highWaterMark: CHUNK });
}

/** All of a file, with gzip undone. One that is being appended to is read as far as it has come. */
export async function* contentsOf({ path, size }: FileVersion): AsyncGenerator<Uint8Array> {
  const isPacked = isGzip(seekable({ path, size }));
  const stream = createReadStream(path, { highWaterMark: CHUNK });
  yield* isPacked ? pipeline(stream, createGunzip({ chunkSize: CHUNK }), () => {}) : stream;
}

/** At least `length` bytes of `contentsOf`, if it has so many. */
export async function startOf(file: FileVersion, length: number): Promise<{ bytes: Buffer; isWhole: boolean }> {
  const chunks: Uint8Array[] = [];
  let total = 0;
  for await (const chunk of contentsOf(file)) {
    if (total >= length) return { bytes: Buffer.concat(chunks), isWhole: false };
    chunks.push(chunk);
    total += chunk.length;
  }
  return { bytes: Buffer.concat(chunks), isWhole: true };
}
