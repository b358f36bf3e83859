import type { ConnectionHost, SourceDelivery } from '../../engine/connections/api.js';
import { messageOf, UnavailableError } from '../../sdk/index.js';
import { encodeDelivery } from '../store/deliveries.js';
import { lengthOf } from '../store/frames.js';

/** With this many bytes waiting for the disk, sources are asked to wait. */
const HIGH_WATER = 2 ** 20;

/** What sources have handed over, on its way into the log. All that gathers while the disk syncs makes one entry. */
export class Inflow implements ConnectionHost {
  /** Why the program takes no events, if it does not. */
  refusal: () => string | undefined = () => undefined;
  private commit: (() => Promise<unknown>) | undefined;
  private waiting: Uint8Array[] = [];
  private bytes = 0;
  /** The commit that has taken its share, and the one for what has come since. */
  private current: Promise<void> = Promise.resolve();
  private next: Promise<void> | undefined;
  private failure: UnavailableError | undefined;

  constructor(private readonly limit: number) {}

  /** `commit` logs and applies what `takeAll` gives when its turn comes. What came during the replay has waited for it. */
  open(commit: () => Promise<unknown>): void {
    this.commit = commit;
    this.storeSoon();
  }

  take(delivery: SourceDelivery): void {
    if (this.failure) throw this.failure;
    const refusal = this.bytes > this.limit ? 'the app is behind' : this.refusal();
    if (refusal) throw new UnavailableError(refusal);
    const encoded = encodeDelivery(delivery);
    this.waiting.push(...encoded);
    this.bytes += lengthOf(encoded);
    this.storeSoon();
  }

  stored(): Promise<void> {
    this.storeSoon();
    return this.next ?? this.current;
  }

  drain(): Promise<void> | undefined {
    return this.bytes > HIGH_WATER ? this.stored() : undefined;
  }

  storeSoon(): void {
    if (this.waiting.length === 0 || this.next || !this.commit) return;
    const commit = async (): Promise<void> => {
      try {
        await this.commit?.();
        this.failure = undefined;
      } catch (error) {
        this.failure = new UnavailableError(messageOf(error));
        throw this.failure;
      }
    };
    this.next = this.current.then(commit, commit);
    this.next.catch(() => {});
  }

  /** The body of an entry. A source cannot take back a delivery, so after `undo` it waits for another try. */
  takeAll(): { readonly body: Uint8Array; undo(): void } {
    const body = Buffer.concat(this.waiting);
    [this.waiting, this.bytes, this.current, this.next] = [[], 0, this.next ?? this.current, undefined];
    const undo = (): void => {
      this.waiting.unshift(body);
      this.bytes += body.length;
    };
    return { body, undo };
  }
}
