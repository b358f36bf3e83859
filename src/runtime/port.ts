import { checkerFor, describeValue, type Field, isPlainObject, messageOf, ValueError } from '../sdk/index.js';
import type { ErrorRecord } from './errors/error-record.js';
import type { Turns } from './time/turns.js';

type Listener = (event: Record<string, unknown>, time: number) => void;

/** Where a stream meets the program around the app: values are checked on the way in, and listeners hear the way out. */
export class Port {
  /** One function for all listeners, so that the usual single one is called directly. */
  listener: Listener | null = null;
  /** Takes what is sent here once the app has another version. */
  forward: ((send: unknown, sent: unknown, timestamp: unknown) => void) | undefined;
  private listeners: readonly Listener[] = [];
  private readonly checkers: readonly ((value: unknown) => unknown)[];

  constructor(
    readonly name: string,
    readonly fields: readonly Field[],
    private readonly turns: Turns,
  ) {
    this.checkers = fields.map(({ type }) => checkerFor(type));
  }

  listen(listener: Listener): () => void {
    if (typeof listener !== 'function') throw new TypeError(`A listener is a function, not ${describeValue(listener)}`);
    this.setListeners([...this.listeners, listener]);
    let listening = true;
    return () => {
      if (listening) this.setListeners(this.listeners.toSpliced(this.listeners.indexOf(listener), 1));
      listening = false;
    };
  }

  /** Sends after the present turn. It takes a copy, since the sender may change its event in the meantime. */
  sendLater(send: (sent: unknown, timestamp: unknown) => void, sent: unknown, timestamp: unknown): void {
    if (this.forward) {
      this.forward(send, sent, timestamp);
      return;
    }
    const copy = (value: unknown): unknown => (isPlainObject(value) ? { ...value } : value);
    const kept = Array.isArray(sent) ? sent.map(copy) : copy(sent);
    this.turns.defer(() => send(kept, timestamp));
  }

  /** Checks a value that the generated test for the common case did not pass. */
  check(index: number, value: unknown): unknown {
    try {
      return this.checkers[index]?.(value);
    } catch (error) {
      throw new ValueError(`${this.name}.${this.fields[index]?.name}: ${messageOf(error)}`);
    }
  }

  refuseShape(sent: unknown, wanted: 'event' | 'values' | 'batch'): never {
    const names = this.fields.map(({ name }) => name).join(', ');
    const shapes = {
      event: `an object with the attributes ${names}`,
      values: `an array of the values of ${names}`,
      batch: 'a batch as an array of events',
    };
    throw new ValueError(`${this.name} takes ${shapes[wanted]}, not ${describeValue(sent)}`);
  }

  checkTimestamp(timestamp: unknown): number | undefined {
    if (timestamp === null) return undefined;
    const time = timestamp instanceof Date || typeof timestamp === 'bigint' ? Number(timestamp) : timestamp;
    if (Number.isFinite(time)) return Math.floor(time as number);
    throw new ValueError(`A timestamp is epoch milliseconds, not ${describeValue(timestamp)}`);
  }

  reject(error: unknown, input: unknown): void {
    this.turns.report(this.record(messageOf(error), error, input, undefined));
  }

  listenerFailed(error: unknown, event: unknown, time: number | undefined): void {
    this.turns.report(this.record(`A listener on ${this.name} threw: ${messageOf(error)}`, error, event, time));
  }

  private record(message: string, cause: unknown, input: unknown, time: number | undefined): ErrorRecord {
    return { message, input, stream: this.name, query: undefined, function: undefined, place: undefined, time, cause };
  }

  private setListeners(listeners: readonly Listener[]): void {
    this.listeners = listeners;
    const all: Listener = (event, time) => {
      for (const listener of listeners) {
        try {
          listener({ ...event }, time);
        } catch (error) {
          this.listenerFailed(error, event, time);
        }
      }
    };
    this.listener = listeners.length > 1 ? all : (listeners[0] ?? null);
  }
}
