import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { hasCode } from '../../catalog/file-errors.js';
import type { Positions } from '../../engine/connections/api.js';
import type { JournalMark } from '../../runtime/external/journal.js';
import type { Version } from './entries.js';
import type { SavedErrors } from './error-store.js';
import { writeDurably } from './files.js';
import { checkFileHeader, damaged, encodeFrame, FILE_HEADER_LENGTH, fileHeader, frameAt } from './frames.js';
import type { SavedKeys } from './keys.js';

const CHECKPOINT = { magic: 'MRCP', noun: 'checkpoint' };

/** An app as it was after one entry of its log. */
export interface Checkpoint {
  readonly version: Version;
  readonly entry: number;
  readonly time: number;
  readonly keys: SavedKeys;
  readonly errors: SavedErrors;
  /** How far the app had got with the stores of its tables. */
  readonly stores: JournalMark | undefined;
  readonly positions: Positions;
  /** Absent in the first checkpoint, which stands for the app's start. */
  readonly state: Uint8Array | undefined;
}

export function checkpointFile(folder: string): string {
  return path.join(folder, 'checkpoint');
}

export function writeCheckpoint(folder: string, { positions, state, ...head }: Checkpoint): Promise<void> {
  const frame = encodeFrame({ head, bodies: [serialize(positions), ...(state ? [state] : [])] });
  return writeDurably(checkpointFile(folder), [fileHeader(CHECKPOINT), ...frame]);
}

export async function readCheckpoint(folder: string): Promise<Checkpoint> {
  const file = checkpointFile(folder);
  const bytes = await readFile(file).catch((error) => {
    throw hasCode(error, 'ENOENT') ? damaged(folder, 'it has a log, but no checkpoint') : error;
  });
  checkFileHeader(bytes, file, CHECKPOINT);
  const frame = frameAt<Omit<Checkpoint, 'positions' | 'state'>>(bytes, FILE_HEADER_LENGTH);
  if (!frame) throw damaged(file, 'its checksum does not match');
  const [positions, state] = frame.bodies;
  return { ...frame.head, positions: deserialize(positions as Uint8Array), state };
}
