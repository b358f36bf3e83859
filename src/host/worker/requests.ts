import { crc32 } from 'node:zlib';
import { within } from '../../engine/connections/waiting.js';
import { HostError, type Receipt } from '../api.js';
import type { RequestKey } from '../store/entries.js';
import type { Journal } from './journal.js';
import type { Started } from './startup.js';

const LONGEST_KEY = 255;
/** For how many milliseconds a request waits for the sinks before it is refused. */
const PATIENCE = 5000;

/** Takes in requests: each at most once, and no faster than the sinks write. */
export class Requests {
  /** By key, those that are on their way to the disk. */
  private readonly underWay = new Map<string, Promise<unknown>>();
  private draining: Promise<void> | undefined;

  constructor(
    private readonly started: Started,
    private readonly journal: Journal,
  ) {}

  /** Resolves when the sinks can take more. All who wait share one promise. */
  room(): Promise<void> {
    this.draining ??= this.started.program.drain().finally(() => {
      this.draining = undefined;
    });
    return this.draining;
  }

  async requireRoom(): Promise<void> {
    if (!(await within(PATIENCE, this.room())))
      throw new HostError('busy', `The app's sinks have been behind for ${PATIENCE / 1000} s: try again later`);
  }

  async send(stream: string, body: Uint8Array, key: string | undefined): Promise<Receipt> {
    if (key === undefined) return this.accept(stream, body, undefined);
    if (key.length > LONGEST_KEY)
      throw new HostError('invalid', `An idempotency key has at most ${LONGEST_KEY} characters`);
    const [name, checksum] = [`${stream} ${key}`, crc32(body)];
    while (this.underWay.has(name)) await this.underWay.get(name)?.catch(() => {});
    const known = this.started.machine.keys.find(name);
    if (known && known[1] !== checksum)
      throw new HostError('invalid', `The idempotency key ${JSON.stringify(key)} has been used for other events`);
    if (known) return { accepted: known[2], duplicate: true };
    const receipt = this.accept(stream, body, [name, checksum]).finally(() => this.underWay.delete(name));
    this.underWay.set(name, receipt);
    return receipt;
  }

  private async accept(stream: string, body: Uint8Array, key: RequestKey | undefined): Promise<Receipt> {
    const { machine, program, pulse } = this.started;
    const { refusal } = machine;
    if (refusal) throw refusal;
    await this.requireRoom();
    // Reading now, and not in its turn, uses the time in which the disk syncs the group before.
    let batch = machine.read(stream, body);
    pulse.beat();
    return this.journal.commit(() => {
      if (batch.inlet !== program.inlet(stream)) batch = machine.read(stream, body);
      return {
        entry: { kind: 'request', stream, key },
        body,
        apply: (logged) => ({ accepted: machine.apply(logged, batch), duplicate: false }),
      };
    });
  }
}
