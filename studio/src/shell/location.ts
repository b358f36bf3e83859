// Where one is in Studio. It is the address's fragment, so links, reloading and the Back button all work.
import { useSyncExternalStore } from 'react';

export const VIEWS = ['develop', 'functions', 'sql', 'operations'] as const;
export type View = (typeof VIEWS)[number];

export interface Place {
  readonly view: View;
  /** A file, a function or an app. Empty for the view's own first page. */
  readonly subject: string;
}

export function linkTo(view: View, subject = ''): string {
  return subject ? `#${view}?${new URLSearchParams({ at: subject })}` : `#${view}`;
}

export function goTo(view: View, subject = ''): void {
  location.hash = linkTo(view, subject);
}

function subscribe(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

export function usePlace(): Place {
  const [name, query] = useSyncExternalStore(subscribe, () => location.hash.slice(1)).split('?');
  return {
    view: VIEWS.find((view) => view === name) ?? 'develop',
    subject: new URLSearchParams(query).get('at') ?? '',
  };
}
