import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { messageOf } from '../../sdk/index.js';
import type { SavedTimeline, Timeline } from '../time/timeline.js';
import type { Instances, Legacy } from './adoption.js';
import { type StateChange, titleOf } from './changes.js';
import { unpackState } from './columns.js';
import { Loan } from './loan.js';
import { copyState, packIfNeeded } from './packing.js';
import type { States } from './refit.js';
import type { Instance, Stateful } from './state.js';
import type { StateShape } from './state-shape.js';
import type { StateOwner, Unit } from './units.js';

/** A snapshot that cannot be taken, or cannot be restored into this app. */
export class SnapshotError extends Error {
  override readonly name = 'SnapshotError';
  /** Where state was refused: what would have become of each part. */
  changes: readonly StateChange[] = [];
}

const MAGIC = 'MRSN';
/** Version 1 lists groups and a policy's rows one by one, where 2 has columns. */
const VERSION = 2;
/** The magic word, the version and the CRC-32 of the rest. */
const HEADER_LENGTH = 12;

interface SavedOwner {
  readonly signature: string;
  readonly shape?: StateShape | undefined;
  /** Packed. */
  readonly instances: Instances;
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
        const instances = saveInstances(owner, all, (state) => state.pack?.() ?? packIfNeeded(state.save()));
        const shape = instances.length > 0 ? owner.layout?.shape?.() : undefined;
        owners.set(owner.id, { signature: owner.signature, shape, instances });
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

function saveInstances(
  owner: StateOwner,
  instances: readonly Instance[],
  save: (state: Stateful, role: string) => unknown,
): Instances {
  const saved: [unknown, States][] = [];
  for (const instance of instances) {
    let states: States | undefined;
    for (const [role, field] of owner.fields) {
      const state = instance[field] as Stateful;
      if (state.isEmpty()) continue;
      states ??= {};
      states[role] = save(state, role);
    }
    if (states) saved.push([instance.key, states]);
  }
  return saved;
}

/** All that one version of an app leaves to the next. */
export interface Estate {
  readonly time: SavedTimeline;
  readonly legacies: ReadonlyMap<string, Legacy>;
  /** To be given back, if the version that left it runs on. */
  readonly loan: Loan;
}

export function estateInSnapshot(bytes: Uint8Array): Estate {
  const { time, owners } = decode(bytes);
  const loan = new Loan();
  const legacies = new Map<string, Legacy>();
  for (const [id, { signature, shape, instances }] of owners) {
    const read = (): Instances => instances.map(([key, states]) => [key, unpackStates(states)]);
    legacies.set(id, { signature, shape, isEmpty: instances.length === 0, loan, read });
  }
  return { time, legacies, loan };
}

function unpackStates(states: States): States {
  return Object.fromEntries(Object.entries(states).map(([role, state]) => [role, unpackState(state)]));
}

/** As a snapshot would give it, but without the bytes in between. It is good until the app's next turn. */
export function estateOfUnits(units: readonly Unit[], timeline: Timeline): Estate {
  const loan = new Loan();
  const legacies = new Map<string, Legacy>();
  for (const unit of units) {
    const all = unit.instances();
    for (const owner of unit.owners) {
      legacies.set(owner.id, {
        signature: owner.signature,
        shape: owner.layout?.shape?.(),
        isEmpty: [...owner.fields.values()].every((field) => all.every((instance) => instance[field]?.isEmpty())),
        loan,
        read: (heir) =>
          saveInstances(owner, all, (state, role) =>
            state.handOver ? state.handOver(loan, heir?.extensions.get(role)?.call) : copyState(state.save()),
          ),
      });
    }
  }
  return { time: timeline.save(), legacies, loan };
}

/** Throws if any state was refused. `subject` starts the message. */
export function requireAccepted(changes: readonly StateChange[], subject: string): void {
  const problems = changes.flatMap((each) => (each.outcome === 'refused' ? `  ${titleOf(each)}: ${each.reason}` : []));
  if (problems.length === 0) return;
  const advice = 'Undo the change, or start these afresh with the option discardState.';
  const error = new SnapshotError(
    [`${subject} holds state that no longer fits the app:`, ...problems, advice].join('\n'),
  );
  error.changes = changes;
  throw error;
}

function decode(bytes: Uint8Array): Contents {
  const buffer =
    bytes instanceof Uint8Array ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) : Buffer.alloc(0);
  if (buffer.length < HEADER_LENGTH || buffer.toString('latin1', 0, 4) !== MAGIC)
    throw new SnapshotError('These bytes are not a Millrace snapshot');
  const version = buffer.readUInt32BE(4);
  if (version < 1 || version > VERSION)
    throw new SnapshotError(
      `The snapshot has format version ${version}, but this Millrace reads up to version ${VERSION}`,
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
