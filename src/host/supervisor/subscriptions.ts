import type { Subscriber } from '../api.js';
import { Backlog } from '../backlog.js';

/** Hands each stream's events to its subscribers, each at its own pace. */
export class Subscriptions {
  private readonly byStream = new Map<string, Map<Subscriber, Backlog>>();

  /** `onUnused` hears of a stream whose last subscriber has gone. */
  constructor(private readonly onUnused: (stream: string) => void) {}

  get streams(): string[] {
    return [...this.byStream.keys()];
  }

  /** A subscriber that throws is removed. */
  add(stream: string, subscriber: Subscriber): () => void {
    const all = this.byStream.get(stream) ?? new Map<Subscriber, Backlog>();
    const remove = (): void => {
      if (!all.delete(subscriber) || all.size > 0) return;
      this.byStream.delete(stream);
      this.onUnused(stream);
    };
    const deliver = async (events: string[], missed: number): Promise<void> => {
      if (events.length > 0 && all.has(subscriber)) await subscriber.events(events);
      if (missed > 0 && all.has(subscriber)) subscriber.missed(missed);
    };
    this.byStream.set(
      stream,
      all.set(subscriber, new Backlog((events, missed) => deliver(events, missed).catch(remove))),
    );
    return remove;
  }

  publish(stream: string, lines: string, missed: number): void {
    const events = lines === '' ? [] : lines.split('\n');
    for (const backlog of this.byStream.get(stream)?.values() ?? []) {
      for (const event of events) backlog.add(event);
      backlog.miss(missed);
    }
  }

  end(stream: string, reason: string): void {
    const all = this.byStream.get(stream);
    const subscribers = [...(all?.keys() ?? [])];
    all?.clear();
    this.byStream.delete(stream);
    for (const subscriber of subscribers) subscriber.ended(reason);
  }
}
