import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Message, messageOf, type Payload, type SourceContext, UnavailableError } from '../../sdk/index.js';
import { Cursor, type Progress, type Taker } from './cursor.js';
import { LineCutter } from './lines.js';
import { type Listed, list, look, rotated } from './listing.js';
import { isTailing, type SourceOptions } from './options.js';
import { codeOf, pathOf } from './paths.js';

/** By each file's id. */
export interface FilePosition {
  readonly version: 1;
  readonly files: Readonly<Record<string, Progress>>;
}

type Context = SourceContext<SourceOptions, undefined, FilePosition>;

/** Small files are delivered together, since a position lists them all. */
const BATCH_BYTES = 64 * 1024;
/** How long a writer may go on with a file that has been rotated away, in milliseconds. */
const GRACE = 5000;

export async function follow(ctx: Context): Promise<void> {
  const follower = new Follower(ctx);
  try {
    await follower.run();
  } catch (error) {
    // A folder that is not there yet, or a disk that has gone, may come.
    const isPassing = /^E[A-Z]+$/.test(codeOf(error)) && follower.waits;
    throw isPassing ? new UnavailableError(messageOf(error), { cause: error }) : error;
  } finally {
    follower.close();
  }
}

/** Looks again and again at a file or a folder, and delivers what is new. */
class Follower {
  /** False for one file that is read once. */
  readonly waits: boolean;
  private readonly path: string;
  private readonly isFolder: boolean;
  private readonly tails: boolean;
  private readonly interval: number;
  private readonly pattern: RegExp;
  private readonly encoding: string;
  private readonly files: Map<string, Progress>;
  /** A tailed file is held open, so that its end can be read even if rotation removes it. */
  private readonly held = new Map<string, Cursor>();
  private readonly leaving = new Map<string, number>();
  private messages: Message[] = [];
  private bytes = 0;
  private hasMoved = false;
  private hasWarned = false;

  constructor(private readonly ctx: Context) {
    const { options } = ctx;
    this.isFolder = options['dir.uri'] !== undefined;
    this.path = pathOf(options['dir.uri'] ?? options['file.uri'] ?? '');
    this.tails = isTailing(options);
    this.waits = this.tails || this.isFolder;
    this.interval = Math.max(1, options[this.isFolder ? 'dir.polling.interval' : 'file.polling.interval'] ?? 200);
    this.pattern = new RegExp(`^(?:${options['file.name.pattern'] ?? '.*'})$`, 's');
    this.encoding = new TextDecoder(options.encoding).encoding;
    this.files = new Map(Object.entries(structuredClone(ctx.position?.files ?? {})));
  }

  async run(): Promise<void> {
    if (!this.isFolder && !(statSync(this.path, { throwIfNoEntry: !this.tails })?.isFile() ?? true))
      throw new Error(`${this.path} is not a file. For a folder, use dir.uri`);
    for (;;) {
      await (this.isFolder ? this.scanFolder() : this.scanFile());
      await this.deliver();
      this.ctx.reportLag(0);
      if (!this.waits) return;
      await sleep(this.interval, undefined, { signal: this.ctx.signal });
    }
  }

  close(): void {
    for (const cursor of this.held.values()) cursor.close();
  }

  private async scanFolder(): Promise<void> {
    const all = list(this.path, () => true);
    // A file that is renamed to a name that does not match is still read to its end.
    const files = all.filter(({ id, path }) => this.files.has(id) || this.pattern.test(basename(path)));
    const ids = new Set(files.map(({ id }) => id));
    for (const id of this.files.keys()) if (!ids.has(id)) this.forget(id);
    // One that has only just changed may be half written.
    for (const file of files)
      if (this.tails || Math.abs(Date.now() - file.changed) >= this.interval) await this.read(file);
  }

  private async scanFile(): Promise<void> {
    const current = look(this.path);
    if (!current && this.files.size === 0 && !this.hasWarned) this.ctx.log.warn(`Waiting for ${this.path} to appear`);
    this.hasWarned = true;
    for (const id of [...this.files.keys()]) if (id !== current?.id) await this.seeOff(id);
    // Reading those has taken time, in which the file may have been rotated again.
    if (current && look(this.path)?.id === current.id) await this.read(current);
  }

  /** Reads the rest of a file that rotation has renamed or removed, and those that came and went after it. */
  private async seeOff(id: string): Promise<void> {
    const [found] = list(dirname(this.path), () => true).filter((file) => file.id === id);
    const cursor = this.held.get(id) ?? (found && this.open(found));
    if (!cursor?.isIntact()) return this.forget(id);
    const isNews = !this.leaving.has(id);
    const changed = Number(cursor.stats().mtimeMs);
    const later = isNews
      ? rotated(this.path).filter((file) => file.changed >= changed && !this.files.has(file.id))
      : [];
    const { offset } = cursor.progress;
    await this.drain(cursor, false);
    if (isNews || cursor.progress.offset > offset) this.leaving.set(id, Date.now());
    for (const file of later) await this.read(file);
    if (this.tails && Date.now() - (this.leaving.get(id) ?? 0) < GRACE) return;
    await this.drain(cursor, true);
    this.forget(id);
  }

  private async read(file: Listed): Promise<void> {
    const known = this.files.get(file.id);
    if (known?.finished === file.changed && known.offset === file.size && known.path === file.path) return;
    const cursor = this.held.get(file.id) ?? this.open(file);
    if (!cursor) return;
    try {
      const { progress } = cursor;
      const wasRewritten =
        progress.finished !== undefined && progress.finished !== file.changed && progress.offset === file.size;
      if (wasRewritten || !cursor.isIntact()) {
        if (this.tails && !this.isFolder) await this.readCopy(progress);
        this.linesOf(progress).end();
        cursor.rewind();
      }
      await this.drain(cursor, !this.tails);
      if (this.tails) return;
      progress.finished = file.changed;
      this.hasMoved = true;
    } finally {
      if (!this.held.has(file.id)) cursor.close();
    }
  }

  /** Where a file was copied and then cut short, what had not been read yet is in the copy. */
  private async readCopy(progress: Progress): Promise<void> {
    const copy = rotated(this.path).at(-1);
    if (!copy) return;
    const cursor = new Cursor(Object.assign(progress, { path: copy.path }), this.encoding);
    try {
      if (cursor.isIntact()) await this.drain(cursor, true);
    } finally {
      progress.path = this.path;
      cursor.close();
    }
  }

  /** Nothing if the file has just gone. */
  private open({ id, path }: Listed): Cursor | undefined {
    if (look(path)?.id !== id) return undefined;
    const progress = Object.assign(this.files.get(id) ?? { offset: 0, line: 0, mark: 0 }, { path });
    const cursor = new Cursor(progress, this.encoding);
    this.hasMoved ||= !this.files.has(id);
    this.files.set(id, progress);
    if (!this.isFolder) this.held.set(id, cursor);
    return cursor;
  }

  private forget(id: string): void {
    this.held.get(id)?.close();
    for (const map of [this.held, this.files, this.leaving]) map.delete(id);
    this.hasMoved = true;
  }

  private async drain(cursor: Cursor, complete: boolean): Promise<void> {
    const { mode = 'line' } = this.ctx.options;
    const { progress } = cursor;
    const lines = this.linesOf(progress);
    const taker: Taker = {
      take: (text, line) => lines.push(text, line),
      takeWhole: (payload) => this.add(progress, payload, 0),
      refuse: (problem, input) => {
        progress.isFlawed = true;
        this.ctx.reject(`${progress.path}: ${problem}`, input);
      },
    };
    while (mode === 'line' ? cursor.readLines(taker, complete) : cursor.readWhole(taker, mode === 'text.full')) {
      lines.pause();
      this.hasMoved = true;
      if (this.bytes < BATCH_BYTES) continue;
      this.ctx.reportLag(Number(cursor.stats().size) - cursor.progress.offset);
      await this.deliver();
      if (!cursor.isIntact()) return;
    }
    if (complete) lines.end();
  }

  private linesOf(progress: Progress): LineCutter {
    return new LineCutter(this.ctx, progress.path, progress, (...message) => this.add(progress, ...message));
  }

  private add({ path }: Progress, payload: Payload, line: number, heading?: Message['heading']): void {
    const hasProperties = this.ctx.wantedProperties.length > 0;
    const properties = hasProperties && { 'file.path': path, 'file.name': basename(path), 'line.number': line };
    const message = heading ? { payload, heading } : { payload };
    this.messages.push(properties ? { ...message, properties } : message);
    this.bytes += payload.length;
    this.hasMoved = true;
  }

  private async deliver(): Promise<void> {
    if (!this.hasMoved) return;
    this.ctx.deliver(this.messages, { version: 1, files: Object.fromEntries(this.files) });
    this.messages = [];
    this.bytes = 0;
    this.hasMoved = false;
    await this.ctx.drain();
  }
}
