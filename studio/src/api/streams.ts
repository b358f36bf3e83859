// Replies that arrive bit by bit. EventSource cannot send a token, so these read a fetch.
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { type Call, send } from './http';

const RETRY_MS = 1500;

async function* textOf({ body }: Response): AsyncGenerator<string> {
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let part = await reader.read(); !part.done; part = await reader.read()) yield part.value;
}

export async function* linesOf(response: Response): AsyncGenerator<string> {
  let rest = '';
  for await (const text of textOf(response)) {
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    yield* lines;
  }
}

interface Follower {
  onEvent(event: EventSourceMessage): void;
  /** Gets null when the feed is open, and the cause when it could not be opened or broke. */
  onState(failure: Error | null): void;
}

/** Connects again after any break, until the function that it returns is called. */
function stayConnected(route: string, call: Call, { onEvent, onState }: Follower): () => void {
  const stop = new AbortController();
  const { signal } = stop;
  async function connect(): Promise<void> {
    try {
      const response = await send(route, { ...call, accept: 'text/event-stream', signal });
      onState(null);
      const parser = createParser({ onEvent });
      for await (const text of textOf(response)) parser.feed(text);
    } catch (error) {
      if (!signal.aborted) onState(error as Error);
    }
    if (!signal.aborted) setTimeout(connect, RETRY_MS);
  }
  connect();
  return () => stop.abort();
}

/**
 * Follows server-sent events while the page is in sight. A browser allows six connections to a server among all of its
 * tabs, so a few hidden ones would otherwise leave none. Returns a function that stops it.
 */
export function follow(route: string, call: Call, follower: Follower): () => void {
  let disconnect: (() => void) | undefined;
  function adjust(): void {
    disconnect?.();
    disconnect = document.hidden ? undefined : stayConnected(route, call, follower);
  }
  adjust();
  document.addEventListener('visibilitychange', adjust);
  return () => {
    document.removeEventListener('visibilitychange', adjust);
    disconnect?.();
  };
}
