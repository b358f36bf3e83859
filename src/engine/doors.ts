import { guessOrList } from '../catalog/suggest.js';
import type { Port } from '../runtime/port.js';
import type { Input, Listener } from './api.js';
import type { Version } from './version.js';

const SENDS = ['send', 'sendValues', 'sendBatch'] as const;

interface Subscription {
  readonly stream: string;
  readonly listener: Listener;
  remove: (() => void) | undefined;
}

/** The inputs and listeners that a program holds. They outlive a version, and cost a send nothing for it. */
export class Doors {
  private readonly inputs = new Map<string, Input>();
  private readonly subscriptions = new Set<Subscription>();

  constructor(private compiled: Version['compiled']) {}

  port(name: string): Port {
    const { ports } = this.compiled;
    const port = ports.get(name);
    if (port) return port;
    throw new Error(
      `The app has no stream, table or window named ${JSON.stringify(name)}. ${guessOrList(name, [...ports.keys()], 'It has')}`,
    );
  }

  input(name: string): Input {
    const current = this.compiled.inputs.get(this.port(name).name) as Input;
    if (!this.inputs.has(name)) this.inputs.set(name, { ...current });
    return this.inputs.get(name) as Input;
  }

  on(stream: string, listener: Listener): () => void {
    const subscription: Subscription = { stream, listener, remove: this.port(stream).listen(listener) };
    this.subscriptions.add(subscription);
    return () => {
      this.subscriptions.delete(subscription);
      subscription.remove?.();
    };
  }

  /** A listener on a stream that is gone waits for a version that has it again. */
  leadTo(next: Version['compiled']): void {
    // For a caller that has taken a method off its input.
    for (const [name, input] of this.compiled.inputs) {
      this.port(name).forward = (send, sent, timestamp) => {
        const method = SENDS.find((each) => input[each] === send) ?? 'send';
        this.input(name)[method](sent as never, timestamp as number);
      };
    }
    this.compiled = next;
    for (const [name, input] of this.inputs) Object.assign(input, next.inputs.get(name));
    for (const each of this.subscriptions) each.remove = next.ports.get(each.stream)?.listen(each.listener);
  }
}
