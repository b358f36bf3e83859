import { isUtf8 } from 'node:buffer';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { decodeText, MAX_RECORD_LENGTH, type Payload } from '../../sdk/index.js';
import type { LineState } from './lines.js';

const CHUNK = 128 * 1024;
/** So many bytes before the offset tell whether a file still is the one that was read. */
const MARKED = 256;
const LARGEST_WHOLE = 64 * 2 ** 20;
const [LINE_FEED, RETURN] = [10, 13];
const NAME_ENCODING = 'Give the source an encoding, such as windows-1252, or read the file with --input and --encoding';

/** How far one file has been read. */
export interface Progress extends LineState {
  path: string;
  offset: number;
  /** The lines before the offset. */
  line: number;
  /** The CRC-32 of the bytes just before the offset. */
  mark: number;
  /** The file's time of change, once a file that is not tailed has been read to its end. */
  finished?: number | undefined;
  /** True once a part has been refused, which the file is then the only copy of. */
  isFlawed?: boolean | undefined;
  /** True within a line that is too long, or a file that cannot be read. */
  skips?: 'line' | 'file' | undefined;
}

export interface Taker {
  take(text: string, line: number): void;
  takeWhole(payload: Payload): void;
  refuse(problem: string, input?: unknown): void;
}

/** Reads on from where a file was left. It stays with the file if that is renamed or removed meanwhile. */
export class Cursor {
  private readonly descriptor: number;

  constructor(
    readonly progress: Progress,
    private readonly encoding: string,
  ) {
    this.descriptor = openSync(progress.path, 'r');
  }

  stats() {
    return fstatSync(this.descriptor, { bigint: true });
  }

  /** False if the file has been cut short, whether or not it has grown again since. */
  isIntact(): boolean {
    return this.markAt(this.progress.offset) === this.progress.mark;
  }

  rewind(): void {
    const { progress } = this;
    progress.offset = progress.line = progress.mark = 0;
    progress.finished = progress.skips = progress.isFlawed = progress.header = progress.open = undefined;
  }

  /** Takes the next lines, and says whether it got on. A last line with no end counts only in a `complete` file. */
  readLines(taker: Taker, complete: boolean): boolean {
    const { progress } = this;
    let bytes = this.read(progress.offset, CHUNK);
    if (bytes.length === 0) return false;
    if (progress.offset === 0) this.checkStart(bytes, taker);
    if (progress.skips === 'file') return this.advance(bytes);
    const endsLine = (byte: number): boolean => bytes.includes(byte);
    if (bytes.length === CHUNK && !endsLine(LINE_FEED) && !endsLine(RETURN))
      bytes = this.read(progress.offset, MAX_RECORD_LENGTH);

    const separator = endsLine(LINE_FEED) ? LINE_FEED : RETURN;
    const isAll = bytes.length !== CHUNK && bytes.length !== MAX_RECORD_LENGTH;
    const end = complete && isAll ? bytes.length : bytes.lastIndexOf(separator) + 1;
    if (end === 0 && bytes.length === MAX_RECORD_LENGTH) {
      if (!progress.skips) taker.refuse(`line ${progress.line + 1} is longer than ${MAX_RECORD_LENGTH} bytes`);
      progress.skips = 'line';
      return this.advance(bytes);
    }
    const lines = bytes.subarray(0, end);
    const isText = this.encoding === 'utf-8' && isUtf8(lines);
    for (let from = progress.offset === 0 && lines.toString('hex', 0, 3) === 'efbbbf' ? 3 : 0; from < end; ) {
      const found = lines.indexOf(separator, from);
      const next = found < 0 ? end : found;
      const to = next > from && lines[next - 1] === RETURN ? next - 1 : next;
      progress.line++;
      const text = isText ? lines.toString('utf8', from, to) : this.decoded(lines.subarray(from, to));
      if (!progress.skips) {
        if (text !== undefined) taker.take(text, progress.line);
        else taker.refuse(this.undecodable(`line ${progress.line}`), lines.toString('utf8', from, to));
      }
      progress.skips = undefined;
      from = next + 1;
    }
    return this.advance(lines);
  }

  readWhole(taker: Taker, asText: boolean): boolean {
    const size = Number(this.stats().size);
    if (size === this.progress.offset) return false;
    if (size > LARGEST_WHOLE) taker.refuse(`it is larger than ${LARGEST_WHOLE} bytes. Read it with mode='line'`);
    else {
      const payload = asText ? this.decoded(this.read(0, size)) : this.read(0, size);
      if (payload === undefined) taker.refuse(this.undecodable('it'));
      else taker.takeWhole(payload);
    }
    const skips = size > LARGEST_WHOLE ? 'file' : undefined;
    Object.assign(this.progress, { offset: size, mark: this.markAt(size), skips });
    return true;
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private decoded(bytes: Buffer): string | undefined {
    try {
      return decodeText(bytes, this.encoding);
    } catch {
      return undefined;
    }
  }

  private undecodable(part: string): string {
    return `${part} is not ${this.encoding.toUpperCase()} text. ${NAME_ENCODING}`;
  }

  private checkStart(bytes: Buffer, taker: Taker): void {
    const start = bytes.toString('hex', 0, 2);
    const isUtf16 = start === 'fffe' || start === 'feff' || bytes.subarray(0, 2).includes(0);
    if (start !== '1f8b' && !isUtf16) return;
    taker.refuse(
      isUtf16
        ? 'it is UTF-16 or not text. Save it as UTF-8, or read it with --input and --encoding'
        : 'it is compressed. Unpack it first',
    );
    this.progress.skips = 'file';
  }

  private advance(bytes: Buffer): boolean {
    const { progress } = this;
    if (bytes.length === 0) return false;
    progress.offset += bytes.length;
    progress.mark = bytes.length >= MARKED ? crc32(bytes.subarray(-MARKED)) : this.markAt(progress.offset);
    return true;
  }

  private markAt(offset: number): number {
    const length = Math.min(offset, MARKED);
    return crc32(this.read(offset - length, length));
  }

  private read(offset: number, length: number): Buffer {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(this.descriptor, buffer, 0, length, offset));
  }
}
