import type { StateName } from './state-names.js';

export type Outcome = 'kept' | 'rebuilt' | 'migrated' | 'new' | 'dropped' | 'refused';

/** What becomes of one part's state when an app is replaced, or a snapshot is restored. */
export interface StateChange extends StateName {
  readonly outcome: Outcome;
  /** Why, in a user's words. */
  readonly reason: string;
}

const EXCERPT = 60;

/** The id, and the start of the text where the id alone would tell nobody which part is meant. */
export function titleOf({ id, text }: StateName): string {
  if (text === undefined) return id;
  // Half a string might be half a secret, which could no longer be recognised and hidden.
  const [start = ''] = /^(?:[^"']|"(?:[^"\\]|\\.)*"|'[^']*')*/.exec(text.slice(0, EXCERPT)) ?? [];
  return `${id} (${start === text ? text : `${start.trimEnd()} …`})`;
}
