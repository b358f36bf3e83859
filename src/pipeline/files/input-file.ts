import { createReadStream, fstatSync, openSync, type Stats } from 'node:fs';
import { Socket } from 'node:net';
import { addAbortSignal, pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { decodeText, type SeekableFile } from '../../sdk/index.js';
import { CommandError, reasonOf } from './exit.js';

/** The path that stands for standard input or output. */
export const STANDARD = '-';

const STDIN = 0;
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);
/** The most characters that are awaited to see a first line. */
export const LONGEST_START = 2 ** 20;
const PIECE = 2 ** 16;
const REMOTE_BLOCK = 2 ** 20;

/** What a reader needs of a file. */
export type Input = Pick<InputFile, 'name' | 'path' | 'size' | 'bytesRead' | 'start' | 'read'> &
  Partial<Pick<InputFile, 'remote'>>;

/** The bytes of a file, a pipe or standard input. The next piece is read only when it is asked for. */
export class InputFile {
  readonly name: string;
  /** Absent for a pipe or a terminal. */
  readonly size: number | undefined;
  bytesRead = 0;
  private readonly stream: Readable;
  private chunks: AsyncIterable<Buffer> | undefined;

  constructor(
    readonly path: string,
    signal: AbortSignal,
    /** The bytes of a file that is not opened here, as on a cluster. */
    readonly remote?: SeekableFile,
  ) {
    this.name = path === STANDARD ? 'standard input' : path;
    if (remote) {
      this.size = remote.size;
      this.stream = Readable.from(piecesOf(remote));
      return;
    }
    try {
      const descriptor = path === STANDARD ? STDIN : openSync(path, 'r');
      const stats = fstatSync(descriptor);
      if (stats.isDirectory()) throw new Error('it is a folder');
      this.size = stats.isFile() ? stats.size : undefined;
      // Whoever is reading sees the error; with no listener, one that comes between reads would end the process.
      this.stream = addAbortSignal(signal, streamOf(descriptor, stats)).on('error', () => {});
    } catch (error) {
      throw this.unreadable(error);
    }
  }

  /** The first line at least, as text, to tell the format by. `read` gives it again. */
  async start(encoding: string): Promise<string> {
    const decode = (bytes: Buffer): string => decodeText(bytes, encoding, false);
    const isEnough = (bytes: Buffer): boolean => {
      const text = decode(bytes);
      return text.length > LONGEST_START || /[\r\n]/.test(text.trimStart());
    };
    const [start, chunks] = await peek(this.read(), isEnough);
    this.chunks = chunks;
    return decode(start);
  }

  /** With gzip undone, whatever the file's name. */
  read(): AsyncIterable<Buffer> {
    return this.chunks ?? this.unpacked();
  }

  private async *unpacked(): AsyncGenerator<Buffer> {
    try {
      const [start, chunks] = await peek(this.counted(), (bytes) => bytes.length >= GZIP_MAGIC.length);
      const isGzip = start.subarray(0, GZIP_MAGIC.length).equals(GZIP_MAGIC);
      yield* isGzip ? pipeline(Readable.from(chunks), createGunzip({ chunkSize: PIECE }), () => {}) : chunks;
    } catch (error) {
      throw this.unreadable(error);
    }
  }

  private async *counted(): AsyncGenerator<Buffer> {
    for await (const chunk of this.stream) {
      this.bytesRead += chunk.length;
      yield chunk;
    }
  }

  private unreadable(error: unknown): CommandError {
    return new CommandError(`cannot read ${this.name}: ${reasonOf(error)}`);
  }
}

/** A named pipe is read as a socket, because a file read that waits for ever cannot be interrupted. */
function streamOf(fd: number, stats: Stats): Readable {
  if (fd === STDIN) return process.stdin;
  return stats.isFIFO() ? new Socket({ fd, writable: false }) : createReadStream('', { fd });
}

function* piecesOf(file: SeekableFile): Generator<Uint8Array> {
  for (let start = 0; start < file.size; start += REMOTE_BLOCK) {
    const block = file.read(start, start + REMOTE_BLOCK);
    for (let at = 0; at < block.length; at += PIECE) yield block.subarray(at, at + PIECE);
  }
}

/** The first bytes, and then all the pieces from the beginning. */
async function peek(
  chunks: AsyncIterable<Buffer>,
  isEnough: (bytes: Buffer) => boolean,
): Promise<[Buffer, AsyncIterable<Buffer>]> {
  const iterator = chunks[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (!isEnough(start)) {
    const next = await iterator.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  async function* again(): AsyncGenerator<Buffer> {
    yield start;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [start, again()];
}
