import { existsSync, readFileSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { HostError } from '../api.js';
import type { KeptError } from './entries.js';
import { makeFolder, writeDurably } from './files.js';
import { checkFileHeader, encodeFrame, FILE_HEADER_LENGTH, fileHeader, frameAt, lengthOf } from './frames.js';

const PAGE = { magic: 'MRER', noun: 'page of error records' };
const ERRORS = 'errors';

const nameOf = (first: number): string => String(first).padStart(16, '0');

/** Gives the file's size. */
export async function writePage(folder: string, first: number, records: readonly KeptError[]): Promise<number> {
  const parts = [fileHeader(PAGE), ...encodeFrame({ head: records, bodies: [] })];
  await makeFolder(path.join(folder, ERRORS));
  await writeDurably(path.join(folder, ERRORS, nameOf(first)), parts);
  return lengthOf(parts);
}

export function readPage(folder: string, first: number): readonly KeptError[] {
  const file = path.join(folder, ERRORS, nameOf(first));
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  const frame = frameAt<KeptError[]>(bytes, FILE_HEADER_LENGTH);
  if (!frame)
    throw new HostError('damaged', `${file} is missing or damaged. Restore it from a back-up, or discard its records.`);
  checkFileHeader(bytes, file, PAGE);
  return frame.head;
}

export async function deletePagesExcept(folder: string, firsts: readonly number[]): Promise<void> {
  const needed = new Set(firsts.map(nameOf));
  const all = path.join(folder, ERRORS);
  for (const name of existsSync(all) ? await readdir(all) : []) if (!needed.has(name)) await rm(path.join(all, name));
}
