import { isUtf8 } from 'node:buffer';
import { isFromSink } from '../../engine/connections/api.js';
import { parseJson, toJson } from '../../sdk/index.js';
import { HostError } from '../api.js';
import type { WorkerSettings } from '../protocol.js';
import type { Checkpoint } from '../store/checkpoint.js';
import { decodeDeliveries } from '../store/deliveries.js';
import type { Culprit, Logged, NewError, Version } from '../store/entries.js';
import { ErrorStore } from '../store/error-store.js';
import { Keys } from '../store/keys.js';
import { parseBody, readAll } from './body.js';
import type { LogClock } from './clock.js';
import type { ErrorInbox } from './error-inbox.js';
import type { Inflow } from './inflow.js';
import type { Inlet, Program } from './program.js';
import type { Pulse } from './pulse.js';

/** After this many events of one entry have each ended the process, the rest of it is not tried. */
const MOST_CULPRITS = 3;

/** Events that have been checked, for the version that `inlet` belongs to. */
export interface Batch {
  readonly inlet: Inlet;
  readonly events: readonly unknown[];
}

export interface MachineParts {
  readonly program: Program;
  readonly clock: LogClock;
  readonly inbox: ErrorInbox;
  readonly inflow: Inflow;
  readonly pulse: Pulse;
}

/** All that a checkpoint holds, and how each entry of the log changes it. A first run and a replay share this. */
export class Machine {
  version: Version;
  /** The number of the last entry that was applied. */
  applied: number;
  readonly keys: Keys;
  readonly errors: ErrorStore;
  private readonly savedPositions: Checkpoint['positions'];
  private readonly errorLimit: number;
  private readonly culprits = new Map<number, Culprit[]>();

  constructor(
    private readonly parts: MachineParts,
    from: Checkpoint,
    { folder, limits }: WorkerSettings,
  ) {
    this.errorLimit = limits.errorBytes;
    this.version = from.version;
    this.applied = from.entry;
    this.savedPositions = from.positions;
    this.keys = new Keys(limits.keys, from.keys);
    this.errors = new ErrorStore(folder, from.errors);
  }

  /** Why it takes no new events for now, if it does not. */
  get refusal(): HostError | undefined {
    const { refusal } = this.parts.program;
    if (refusal) return new HostError('unavailable', refusal);
    if (this.errors.bytes < this.errorLimit) return undefined;
    const advice = 'Resend or discard them with "millrace errors", or raise --app-errors';
    return new HostError(
      'storage',
      `The app's ${this.errors.size} error records take all the room they have. ${advice}`,
    );
  }

  /** Where each source goes on from. */
  get positions(): Checkpoint['positions'] {
    return { ...this.savedPositions, ...this.parts.program.connections.positions() };
  }

  capture(): Checkpoint {
    const { program, clock } = this.parts;
    return {
      version: this.version,
      entry: this.applied,
      time: clock.now(),
      keys: this.keys.save(),
      errors: this.errors.save(),
      stores: program.stores?.mark(),
      positions: this.positions,
      state: program.snapshot(),
    };
  }

  avoid(culprit: Culprit): void {
    const known = (this.culprits.get(culprit.entry) ?? []).filter(({ index }) => index !== culprit.index);
    this.culprits.set(culprit.entry, [...known, culprit]);
  }

  /** Throws a `HostError` unless all events are good. */
  read(stream: string, body: Uint8Array): Batch {
    const inlet = this.parts.program.inlet(stream);
    return { inlet, events: inlet.readUsual?.(body) ?? readAll(parseBody(body, inlet.exactFractions), inlet.read) };
  }

  /** The event of an error record. Throws if it cannot be sent again. */
  readAgain({ stream, input, address }: NewError): Batch {
    const { program } = this.parts;
    if (stream === undefined || input === undefined) throw new HostError('invalid', 'it holds no event');
    if (address?.obstacle) throw new HostError('invalid', address.obstacle);
    const inlet = program.inletAgain(stream, address);
    const value = parseJson(input, inlet.exactFractions);
    if (!inlet.isWhole(value)) throw new HostError('invalid', `it holds no whole event of ${stream}`);
    return { inlet, events: readAll([value], inlet.read) };
  }

  /** Gives the number of events or records that the entry was about. `batch` saves reading a request again. */
  apply(logged: Logged, batch?: Batch): number {
    const { number, time } = logged;
    this.applied = number;
    try {
      return this.parts.clock.turn(time, () => this.change(logged, batch));
    } finally {
      this.parts.pulse.at(0, 0);
      this.culprits.delete(number);
    }
  }

  private change({ entry, number, body }: Logged, batch: Batch | undefined): number {
    switch (entry.kind) {
      case 'request': {
        const { inlet, events } = batch ?? this.read(entry.stream, body);
        for (let index = 0; index < events.length; index++) this.send(number, index, entry, inlet, events[index]);
        if (entry.key) this.keys.add(entry.key, events.length);
        return events.length;
      }
      case 'deliveries':
        return this.feed(number, body);
      case 'write':
        if (this.enter(number, 0, () => ({ input: toJson(entry.query) }))) this.parts.program.query(entry.query);
        return 1;
      case 'errors':
        for (const record of entry.records) this.errors.add(record);
        return entry.records.length;
      case 'resend':
        return entry.ids.filter((id, index) => this.resend(id, number, index)).length;
      case 'discard':
        return entry.ids.filter((id) => this.errors.remove(id)).length;
      // Recovery looks ahead for the one, and the other cannot be done without waiting.
      case 'skip':
      case 'replace':
        return 0;
    }
  }

  /** Message by message, so that one can be blamed. */
  private feed(number: number, body: Uint8Array): number {
    const { connections } = this.parts.program;
    const streams = new Map(
      connections.status().flatMap(({ kind, id, stream }) => (kind === 'source' ? [[id, stream]] : [])),
    );
    let index = 0;
    for (const { source, messages, position } of decodeDeliveries(body)) {
      const isFault =
        isFromSink({ source }) && this.parts.program.describe().schemas.some(({ name }) => name === source);
      const stream = isFault ? source : streams.get(source);
      for (const message of messages) {
        const describe = () => ({ stream, input: toJson(shownPayload(message.payload)) });
        if (stream === undefined) this.setAside(`This version has no source ${source}`, describe());
        else if (this.enter(number, index, describe)) connections.feed({ source, messages: [message] });
        index++;
      }
      if (stream !== undefined && position !== undefined) connections.feed({ source, messages: [], position });
    }
    return index;
  }

  private resend(id: number, number: number, index: number): boolean {
    const record = this.errors.find(id);
    if (!record) return false;
    const { inlet, events } = this.readAgain(record);
    this.errors.remove(id);
    this.send(number, index, record, inlet, events[0]);
    return true;
  }

  private send(
    number: number,
    index: number,
    to: Pick<NewError, 'stream' | 'address'>,
    inlet: Inlet,
    event: unknown,
  ): void {
    const describe = () => ({ stream: to.stream, address: to.address, input: toJson(inlet.show(event)) });
    if (this.enter(number, index, describe)) inlet.send(event);
  }

  /** False for an event that must not run, which becomes an error record. */
  private enter(number: number, index: number, describe: () => Partial<NewError>): boolean {
    const objection = this.culprits.size > 0 ? objectionTo(index, this.culprits.get(number) ?? []) : undefined;
    if (objection !== undefined) {
      this.setAside(objection, describe());
      return false;
    }
    this.parts.pulse.at(number, index);
    this.parts.program.stores?.at(number, index);
    return true;
  }

  private setAside(message: string, details: Partial<NewError>): void {
    this.parts.inbox.add({ time: this.parts.clock.now(), message, ...details });
  }
}

function objectionTo(index: number, culprits: readonly Culprit[]): string | undefined {
  const own = culprits.find((culprit) => culprit.index === index);
  if (own) return `This event ends the app each time: ${own.reason}`;
  if (culprits.filter((culprit) => culprit.index < index).length < MOST_CULPRITS) return undefined;
  return `This event was not tried, as ${MOST_CULPRITS} that came with it each ended the app`;
}

/** Text stays legible. */
function shownPayload(payload: unknown): unknown {
  return payload instanceof Uint8Array && isUtf8(payload) ? Buffer.from(payload).toString() : payload;
}
