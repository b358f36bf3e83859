import {
  closeSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, type Outgoing, type SinkContext, UnavailableError } from '../../sdk/index.js';
import { makeFolder } from './folders.js';
import { endLastLine } from './last-line.js';
import type { SinkOptions } from './options.js';
import { codeOf, freePath, pathOf } from './paths.js';

const MOST_OPEN = 64;
const PASSING = ['ENOSPC', 'EDQUOT', 'EMFILE', 'ENFILE', 'EBUSY', 'EIO'];
const LINE_FEED = Buffer.from('\n');

type Message = Outgoing<SinkOptions>;

interface OpenFile {
  readonly descriptor: number;
  readonly inode: bigint;
  /** When its first message was written, in epoch milliseconds. */
  readonly since: number;
  isDirty: boolean;
}

/** The files of one sink. A message is written whole or not at all. */
export class Appender {
  /** The one that was used last comes last. */
  private readonly files = new Map<string, OpenFile>();

  constructor(private readonly options: SinkOptions) {
    const uri = options['file.uri'];
    // A path that cannot be written is refused before any event flows.
    if (!uri.includes('{{') && options.append !== false) this.fileAt(pathOf(uri));
  }

  send(ctx: SinkContext<SinkOptions>, messages: readonly Message[]): void {
    const groups = new Map<string, Message[]>();
    for (const message of messages) {
      const uri = message.options['file.uri'];
      if (groups.get(uri)?.push(message) === undefined) groups.set(uri, [message]);
    }
    for (const [uri, group] of groups) {
      try {
        if (this.options.append === false) this.replace(pathOf(uri), ctx.heading, group.slice(-1));
        else this.append(pathOf(uri), ctx, group);
        for (const message of group) ctx.accept(message);
      } catch (error) {
        if (PASSING.includes(codeOf(error))) throw new UnavailableError(messageOf(error), { cause: error });
        for (const message of group) ctx.reject(message, error);
      }
    }
  }

  flush(): void {
    for (const file of this.files.values()) sync(file);
  }

  close(): void {
    for (const path of [...this.files.keys()]) this.release(path);
  }

  private append(path: string, ctx: SinkContext<SinkOptions>, messages: readonly Message[]): void {
    const { 'rotate.size': limit = Infinity, 'rotate.interval': seconds = Infinity } = this.options;
    for (let from = 0; from < messages.length; ) {
      const file = this.fileAt(path);
      const stats = fstatSync(file.descriptor);
      const heading = stats.size === 0 ? ctx.heading : '';
      const count = Math.max(
        this.fitting(messages, from, limit - stats.size - heading.length),
        stats.size === 0 ? 1 : 0,
      );
      if (count === 0 || (stats.size > 0 && Date.now() - file.since >= seconds * 1000)) {
        this.release(path);
        renameSync(path, freePath(`${path}.${new Date().toISOString().replace(/[-:.]/g, '')}`));
        continue;
      }
      const part = messages.slice(from, from + count);
      try {
        writeFileSync(file.descriptor, this.contentOf(heading, part));
      } catch (error) {
        if (stats.isFile()) ftruncateSync(file.descriptor, stats.size);
        throw error;
      }
      file.isDirty = stats.isFile();
      for (const message of part) ctx.accept(message);
      from += count;
    }
  }

  /** How many messages fit into so many bytes. */
  private fitting(messages: readonly Message[], from: number, room: number): number {
    if (room === Infinity) return messages.length - from;
    let left = room;
    const over = messages.slice(from).findIndex((message) => {
      left -= Buffer.byteLength(this.contentOf('', [message]));
      return left < 0;
    });
    return over < 0 ? messages.length - from : over;
  }

  private contentOf(heading: string, messages: readonly Message[]): string | Uint8Array {
    const separates = this.options['add.line.separator'] !== false;
    const parts = messages.map(({ payload }) => {
      if (!separates) return payload;
      if (typeof payload !== 'string') return Buffer.concat([payload, LINE_FEED]);
      return payload.endsWith('\n') ? payload : `${payload}\n`;
    });
    if (typeof parts[0] === 'string') return heading + parts.join('');
    return Buffer.concat([heading, ...parts].map((part) => Buffer.from(part)));
  }

  private replace(path: string, heading: string, messages: readonly Message[]): void {
    const partial = `${path}.${process.pid}.partial`;
    makeFolder(dirname(path));
    try {
      writeFileSync(partial, this.contentOf(heading, messages), { flush: true });
      renameSync(partial, path);
    } finally {
      rmSync(partial, { force: true });
    }
  }

  /** Opens the path anew if another program has moved the file away. */
  private fileAt(path: string): OpenFile {
    if (this.files.get(path)?.inode !== statSync(path, { bigint: true, throwIfNoEntry: false })?.ino)
      this.release(path);
    const file = this.files.get(path) ?? this.open(path);
    this.files.delete(path);
    this.files.set(path, file);
    const [oldest] = this.files.keys();
    if (this.files.size > MOST_OPEN && oldest !== undefined) this.release(oldest);
    return file;
  }

  private open(path: string): OpenFile {
    makeFolder(dirname(path));
    const descriptor = openSync(path, 'a+');
    const { size, ino, birthtimeMs } = fstatSync(descriptor, { bigint: true });
    if (this.options['add.line.separator'] !== false) endLastLine(path, descriptor, Number(size));
    return { descriptor, inode: ino, since: Number(birthtimeMs) || Date.now(), isDirty: false };
  }

  private release(path: string): void {
    const file = this.files.get(path);
    if (!file) return;
    this.files.delete(path);
    try {
      sync(file);
    } finally {
      closeSync(file.descriptor);
    }
  }
}

function sync(file: OpenFile): void {
  if (file.isDirty) fdatasyncSync(file.descriptor);
  file.isDirty = false;
}
