import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { isatty } from 'node:tty';
import { gzipSync } from 'node:zlib';
import { isGzipName } from '../../catalog/formats.js';
import { ClosedPipeError, STDOUT, writeFully } from '../../pipeline/files/descriptors.js';
import { STANDARD } from '../../pipeline/files/input-file.js';
import { CommandError, EXIT, reasonOf } from '../exit.js';
import { clearStatus, printMessage } from '../terminal/messages.js';
import { forTerminal } from '../terminal/results.js';

/** Text is written in blocks of about this many characters. */
const BLOCK = 64 * 1024;

/** A file or standard output. An existing file stays as it is until `commit`. */
export class OutputFile {
  readonly isTerminal: boolean;
  private readonly name: string;
  private readonly descriptor: number;
  /** The file that this has made, until it is committed or abandoned. */
  private made: string | undefined;
  /** The existing file that `made` is to replace. */
  private replaces: string | undefined;
  private pending = '';
  private isEmpty = true;
  private hasFailed = false;

  /** @param fail Gets a failure to write. That happens inside queries, which must not take it for their own. */
  constructor(
    readonly path: string,
    private readonly fail: (error: unknown) => void,
  ) {
    this.name = path === STANDARD ? 'standard output' : path;
    try {
      this.descriptor = path === STANDARD ? STDOUT : this.open();
    } catch (error) {
      throw this.unwritable(error, EXIT.wrongCall);
    }
    this.isTerminal = isatty(this.descriptor);
  }

  write(data: string | Uint8Array): void {
    if (typeof data === 'string') {
      this.pending += data;
      if (this.pending.length >= BLOCK) this.flush();
    } else {
      this.flush();
      this.put(data);
    }
  }

  flush(): void {
    if (this.pending === '') return;
    this.put(this.isTerminal ? forTerminal(this.pending) : this.pending);
    this.pending = '';
  }

  /** Writes what is left, and makes sure that a replacement is on disk before the old file goes. */
  finish(): void {
    this.flush();
    if (this.isEmpty && isGzipName(this.path)) this.put('');
    if (this.replaces !== undefined) this.attempt(() => fsyncSync(this.descriptor));
  }

  commit(): void {
    this.attempt(() => {
      if (this.descriptor !== STDOUT) closeSync(this.descriptor);
      if (this.made !== undefined && this.replaces !== undefined) renameSync(this.made, this.replaces);
      this.made = undefined;
    });
  }

  /** Removes an unfinished file, unless it holds something that is to be kept. */
  abandon(keep: boolean): void {
    if (this.made === undefined) return;
    if (keep && fstatSync(this.descriptor).size > 0) printMessage(`What was written so far is in ${this.made}`);
    else rmSync(this.made, { force: true });
    this.made = undefined;
  }

  private open(): number {
    const existing = statSync(this.path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) return openSync(this.path, 'w');
    if (existing) {
      accessSync(this.path, constants.W_OK);
      this.replaces = realpathSync(this.path);
    }
    const made = this.replaces === undefined ? this.path : `${this.replaces}.${process.pid}.partial`;
    const descriptor = openSync(made, 'wx', existing?.mode);
    if (existing) fchmodSync(descriptor, existing.mode);
    this.made = made;
    return descriptor;
  }

  /** Each block of a gzip file is a complete member, so the file can be read while it grows. */
  private put(data: string | Uint8Array): void {
    if (this.isTerminal) clearStatus();
    this.isEmpty = false;
    this.attempt(() => writeFully(this.descriptor, isGzipName(this.path) ? gzipSync(data) : data));
  }

  private attempt(action: () => void): void {
    if (this.hasFailed) return;
    try {
      action();
    } catch (error) {
      this.hasFailed = true;
      this.fail(error instanceof ClosedPipeError ? error : this.unwritable(error, EXIT.errors));
    }
  }

  private unwritable(error: unknown, exitCode: number): CommandError {
    return new CommandError(`cannot write ${this.name}: ${reasonOf(error)}`, exitCode);
  }
}
