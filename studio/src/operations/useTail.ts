import { useEffect, useState } from 'react';
import { follow } from '../api/streams';
import type { TailEvents } from '../api/types';
import { parseExact } from '../data/values';

// However fast the app is, the page's work is bounded: the server samples, and the page draws a few times a second.
const EVENTS_A_SECOND = 50;
const MOST_KEPT = 1000;
const DRAW_MS = 250;

export interface Tail {
  /** Oldest first, each with the time at which it arrived. */
  readonly events: readonly { readonly time: number; readonly value: unknown }[];
  readonly missed: number;
  readonly isOpen: boolean;
  readonly failure: Error | null;
}

const EMPTY: Tail = { events: [], missed: 0, isOpen: false, failure: null };

/** The latest events of a stream or a stage. While paused, it keeps what it has and asks for no more. */
export function useTail(name: string, stream: string, isPaused: boolean): Tail {
  const [tail, setTail] = useState(EMPTY);
  useEffect(() => {
    if (isPaused) return;
    let arrived: Tail['events'][number][] = [];
    let missed = 0;
    const stop = follow(
      'GET /api/apps/:name/streams/:stream',
      { name, stream, query: { sample: EVENTS_A_SECOND } },
      {
        onState: (failure) => setTail((old) => ({ ...old, isOpen: !failure, failure })),
        onEvent({ event = 'message', data }) {
          if (event === 'message') arrived.push({ time: Date.now(), value: parseExact(data) });
          if (event === 'missed') missed += (JSON.parse(data) as TailEvents['missed']).count;
        },
      },
    );
    const timer = setInterval(() => {
      const [events, more] = [arrived, missed];
      if (events.length + more === 0) return;
      [arrived, missed] = [[], 0];
      setTail((old) => ({ ...old, events: [...old.events, ...events].slice(-MOST_KEPT), missed: old.missed + more }));
    }, DRAW_MS);
    return () => {
      stop();
      clearInterval(timer);
    };
  }, [name, stream, isPaused]);
  return tail;
}
