import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Batch } from '../../plan/relational/table-source.js';
import { messageOf, type Type } from '../../sdk/index.js';
import { BatchBuilder, type Values } from './batches.js';
import { hashText, hashWhole } from './dictionary.js';
import { decodeBatch, encodeBatch } from './encoding.js';
import { keyMaker } from './key-index.js';
import { type Budget, sizeOfBatch } from './memory.js';
import { QueryError } from './query-error.js';

/** Few, because a merge or a partitioning holds one block of each of its files. */
export const BLOCK_ROWS = 512;
const PARTITION_BITS = 5;

/** What one query may use to hold rows. */
export class Workspace {
  readonly files = new Set<SpillFile>();

  constructor(
    readonly budget: Budget,
    readonly folder: string,
  ) {}

  close(): void {
    for (const file of this.files) file.close();
  }
}

/** The file loses its name as soon as it is open, so it is gone however the process ends. */
export function openTemporary(folder: string): number {
  const path = join(folder, `millrace-${randomUUID()}.spill`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}

/** Batches on disk. */
export class SpillFile {
  rows = 0;
  private descriptor: number | undefined;
  private readonly sizes: number[] = [];

  constructor(
    private readonly types: readonly Type[],
    private readonly workspace: Workspace,
  ) {}

  add(batch: Batch): void {
    try {
      const bytes = encodeBatch(batch, this.types);
      writeFileSync(this.descriptor ?? this.open(), bytes);
      this.sizes.push(bytes.length);
      this.rows += batch.length;
    } catch (error) {
      const problem = `The query needs more than its memory budget, and could not spill rows to ${this.workspace.folder}`;
      throw new QueryError(new Error(`${problem}: ${messageOf(error)}`, { cause: error }));
    }
  }

  *read(): Generator<Batch> {
    let position = 0;
    for (const size of this.sizes) {
      const bytes = Buffer.allocUnsafeSlow(size);
      position += readSync(this.descriptor as number, bytes, 0, size, position);
      yield decodeBatch(bytes, this.types);
    }
  }

  /** Reads it for the last time. */
  *drain(): Generator<Batch> {
    yield* this.read();
    this.close();
  }

  close(): void {
    if (this.workspace.files.delete(this)) closeSync(this.descriptor as number);
  }

  private open(): number {
    this.descriptor = openTemporary(this.workspace.folder);
    this.workspace.files.add(this);
    return this.descriptor;
  }
}

/** Batches to read again: in memory as far as the budget goes, and from there on disk. */
export class KeptRows {
  readonly inMemory: Batch[] = [];
  readonly file: SpillFile;
  rows = 0;
  private bytes = 0;
  private readonly holds: (bytes: number) => boolean;

  constructor(types: readonly Type[], workspace: Workspace) {
    this.file = new SpillFile(types, workspace);
    this.holds = workspace.budget.account();
  }

  add(batch: Batch): void {
    this.rows += batch.length;
    if (this.file.rows > 0 || !this.holds(this.bytes)) this.file.add(batch);
    else {
      this.inMemory.push(batch);
      this.bytes += sizeOfBatch(batch);
    }
  }

  *read(): Generator<Batch> {
    yield* this.inMemory;
    yield* this.file.read();
  }

  close(): void {
    this.holds(0);
    this.file.close();
  }
}

/** Shares rows out among files by their keys, and keeps their order. Each `depth` shares them out differently. */
export class Partitions {
  private readonly parts: readonly { readonly file: SpillFile; readonly block: BatchBuilder }[];
  private readonly makers: readonly ReturnType<typeof keyMaker>[];

  constructor(
    types: readonly Type[],
    private readonly keys: readonly number[],
    private readonly depth: number,
    workspace: Workspace,
  ) {
    this.parts = Array.from({ length: 2 ** PARTITION_BITS }, () => ({
      file: new SpillFile(types, workspace),
      block: new BatchBuilder(types.length),
    }));
    this.makers = keys.map((key) => keyMaker(types[key] as Type));
  }

  addRow(batch: Batch, row: number): void {
    let hash = this.depth;
    for (let part = 0; part < this.keys.length; part++) {
      const value = (batch.columns[this.keys[part] as number] as Values)[row];
      const make = this.makers[part];
      hash = hashKey(make ? make(value) : value, hash);
    }
    const { file, block } = this.parts[hash >>> (32 - PARTITION_BITS)] as (typeof this.parts)[number];
    block.copy(batch, row);
    if (block.length === BLOCK_ROWS) file.add(block.take());
  }

  add(batch: Batch): void {
    for (let row = 0; row < batch.length; row++) this.addRow(batch, row);
  }

  finish(): SpillFile[] {
    for (const { file, block } of this.parts) if (block.length > 0) file.add(block.take());
    return this.parts.map(({ file }) => file);
  }
}

function hashKey(key: unknown, seed: number): number {
  let hash =
    Math.imul(seed + 1, 0x27d4eb2f) ^ (Number.isSafeInteger(key) ? hashWhole(key as number) : hashText(String(key)));
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
}
