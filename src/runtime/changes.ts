export type Outcome = 'kept' | 'rebuilt' | 'migrated' | 'new' | 'dropped' | 'refused';

/** What becomes of one part's state when an app is replaced, or a snapshot is restored. */
export interface StateChange {
  /** Such as `query total` or `table Orders`. `discardState` takes these. */
  readonly id: string;
  readonly outcome: Outcome;
  /** Why, in a user's words. */
  readonly reason: string;
}
