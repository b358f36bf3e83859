import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { type Logger, messageOf } from '../sdk/index.js';
import type { StateChange } from './changes.js';
import { pack, unpack } from './packing.js';
import type { Instance, Stateful } from './state.js';
import type { SavedTimeline, Timeline } from './timeline.js';
import type { StateOwner, Unit } from './units.js';

/** A snapshot that cannot be taken, or cannot be restored into this app. */
export class SnapshotError extends Error {
  override readonly name = 'SnapshotError';
  /** Where state was refused: what would have become of each part. */
  changes: readonly StateChange[] = [];
}

const MAGIC = 'MRSN';
const VERSION = 1;
/** The magic word, the version and the CRC-32 of the rest. */
const HEADER_LENGTH = 12;

interface SavedOwner {
  readonly signature: string;
  /** For each key that has any, its states by role. */
  readonly instances: readonly (readonly [key: unknown, states: Readonly<Record<string, unknown>>])[];
}

interface Contents {
  readonly time: SavedTimeline;
  readonly owners: ReadonlyMap<string, SavedOwner>;
}

export function takeSnapshot(units: readonly Unit[], timeline: Timeline): Uint8Array {
  const owners = new Map<string, SavedOwner>();
  for (const unit of units) {
    const all = unit.instances();
    for (const owner of unit.owners) {
      try {
        owners.set(owner.id, {
          signature: owner.signature,
          instances: all.flatMap((instance) => saveInstance(owner, instance)),
        });
      } catch (cause) {
        throw new SnapshotError(`The state of ${owner.id} cannot be saved: ${messageOf(cause)}`, { cause });
      }
    }
  }
  const body = serialize({ time: timeline.save(), owners } satisfies Contents);
  const bytes = new Uint8Array(HEADER_LENGTH + body.length);
  const header = Buffer.from(bytes.buffer, 0, HEADER_LENGTH);
  header.write(MAGIC);
  header.writeUInt32BE(VERSION, 4);
  header.writeUInt32BE(crc32(body), 8);
  bytes.set(body, HEADER_LENGTH);
  return bytes;
}

function saveInstance(owner: StateOwner, instance: Instance): SavedOwner['instances'] {
  let states: Record<string, unknown> | undefined;
  for (const [role, field] of owner.fields) {
    const state = instance[field] as Stateful;
    if (state.isEmpty()) continue;
    states ??= {};
    states[role] = state.save();
  }
  return states ? [[instance.key, pack(states) as Record<string, unknown>]] : [];
}

export interface RestoreOptions {
  /** Ids whose saved state is to be left behind, or true for all that no longer fits. */
  readonly discard: readonly string[] | boolean;
  readonly logger: Logger;
}

export function restoreSnapshot(
  bytes: Uint8Array,
  units: readonly Unit[],
  timeline: Timeline,
  options: RestoreOptions,
): void {
  const contents = decode(bytes);
  const fitting = fittingState(
    contents,
    units.flatMap((unit) => unit.owners),
    options,
  );
  timeline.load(contents.time);
  for (const unit of units) {
    for (const owner of unit.owners) {
      try {
        for (const [key, packed] of fitting.get(owner.id)?.instances ?? []) {
          const instance = unit.obtain(key);
          const states = unpack(packed) as Record<string, never>;
          for (const [role, field] of owner.fields) if (role in states) instance[field]?.load(states[role] as never);
        }
      } catch (cause) {
        throw new SnapshotError(`The state of ${owner.id} cannot be restored: ${messageOf(cause)}`, { cause });
      }
    }
  }
}

/** Refuses state that would otherwise be reset unseen. */
function fittingState(
  { owners: saved }: Contents,
  owners: readonly StateOwner[],
  { discard, logger }: RestoreOptions,
): Map<string, SavedOwner> {
  const present = new Map(owners.map((owner) => [owner.id, owner]));
  const isDiscarded = (id: string): boolean => (typeof discard === 'boolean' ? discard : discard.includes(id));
  // An edit to a query that has no name looks like one query gone and another new.
  const hasNewcomers = owners.some((owner) => owner.fields.size > 0 && !saved.has(owner.id));
  const fitting = new Map<string, SavedOwner>();
  const problems: string[] = [];
  for (const [id, state] of saved) {
    const owner = present.get(id);
    if (state.instances.length === 0 || (id.startsWith('trigger ') && owner?.signature !== state.signature)) continue;
    if (owner?.signature === state.signature && !(Array.isArray(discard) && isDiscarded(id))) fitting.set(id, state);
    else if (isDiscarded(id) || (!owner && !hasNewcomers && !id.startsWith('table ')))
      logger.warn(`The saved state of ${id} is left behind`);
    else
      problems.push(
        `  ${id}: ${owner ? `it has changed from "${state.signature}" to "${owner.signature}"` : 'it has been changed, renamed or removed'}`,
      );
  }
  if (problems.length === 0) return fitting;
  const advice = 'Undo the change, or start these afresh with the option discardState.';
  throw new SnapshotError(['The snapshot holds state that no longer fits the app:', ...problems, advice].join('\n'));
}

function decode(bytes: Uint8Array): Contents {
  const buffer =
    bytes instanceof Uint8Array ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) : Buffer.alloc(0);
  if (buffer.length < HEADER_LENGTH || buffer.toString('latin1', 0, 4) !== MAGIC)
    throw new SnapshotError('These bytes are not a Millrace snapshot');
  const version = buffer.readUInt32BE(4);
  if (version !== VERSION)
    throw new SnapshotError(
      `The snapshot has format version ${version}, but this Millrace reads only version ${VERSION}`,
    );
  const body = buffer.subarray(HEADER_LENGTH);
  if (crc32(body) !== buffer.readUInt32BE(8))
    throw new SnapshotError('The snapshot is damaged or cut short: its checksum does not match');
  try {
    // Typed arrays come back as views of what is read, and the app must not write into the caller's bytes.
    return deserialize(new Uint8Array(body));
  } catch (cause) {
    throw new SnapshotError(`The snapshot cannot be read: ${messageOf(cause)}`, { cause });
  }
}
