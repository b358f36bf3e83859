import type { ServerResponse } from 'node:http';
import type { AppHost, Subscriber } from '../../host/api.js';
import type { TailEvents } from '../api.js';
import type { Surroundings } from '../services.js';
import { beginStream, write } from './reply.js';

/** In milliseconds: how often gaps are reported, and how often an idle tail shows that it lives. */
const TICK = 250;
const HEARTBEAT = 15_000;

/** Lets so many events through each second, spread over it. */
class Sampler {
  private allowance: number;
  private time = performance.now();

  constructor(private readonly rate: number) {
    this.allowance = rate;
  }

  pick(events: readonly string[]): readonly string[] {
    const now = performance.now();
    this.allowance = Math.min(this.rate, this.allowance + ((now - this.time) / 1000) * this.rate);
    this.time = now;
    const count = Math.floor(this.allowance);
    if (count >= events.length) {
      this.allowance -= events.length;
      return events;
    }
    this.allowance -= count;
    // Evenly spaced, and with the newest, which a chart wants most.
    return Array.from(
      { length: count },
      (_, at) => events[Math.ceil(((at + 1) * events.length) / count) - 1] as string,
    );
  }
}

/** Answers with a stream's events as server-sent events, until the client, the app or the server ends. */
export async function tail(
  host: AppHost,
  { stream, sample }: { readonly stream: string; readonly sample?: number | undefined },
  response: ServerResponse,
  { limits, stopping, secrets }: Surroundings,
): Promise<void> {
  const sampler = sample === undefined ? undefined : new Sampler(sample);
  let missed = 0;

  function begin(): void {
    if (response.headersSent) return;
    beginStream(response, 'text/event-stream');
    response.write(': following\n\n');
  }
  function put(text: string): Promise<void> | undefined {
    begin();
    return write(response, text, limits.readerTime);
  }
  function gap(): string {
    const text = missed > 0 ? named('missed', { count: missed }) : '';
    missed = 0;
    return text;
  }
  const subscriber: Subscriber = {
    events(events) {
      const picked = sampler?.pick(events) ?? events;
      const text = picked.length > 0 ? `${sampler ? '' : gap()}data: ${picked.join('\n\ndata: ')}\n\n` : '';
      missed += events.length - picked.length;
      return text ? put(text) : undefined;
    },
    missed(count) {
      missed += count;
    },
    ended(reason) {
      put(gap() + named('end', { reason: secrets.hide(reason) }));
      response.end();
    },
  };

  const unsubscribe = await host.subscribe(stream, subscriber);
  if (response.destroyed) return unsubscribe();
  const whenFree = (text: () => string) => () => response.writableNeedDrain || put(text());
  const timers = [
    setInterval(whenFree(gap), TICK),
    setInterval(
      whenFree(() => ':\n\n'),
      HEARTBEAT,
    ),
  ];
  const stop = (): void => subscriber.ended('The server is stopping');
  stopping.addEventListener('abort', stop);
  response.once('close', () => {
    unsubscribe();
    for (const timer of timers) clearInterval(timer);
    stopping.removeEventListener('abort', stop);
  });
  begin();
}

function named<Name extends keyof TailEvents>(name: Name, data: TailEvents[Name]): string {
  return `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`;
}
