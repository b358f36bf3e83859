import type { Call } from '../../plan/expression.js';
import type { Loan } from './loan.js';

/** An operator's state: one for the app, or one for each key of a partition. */
export interface Stateful {
  /** True if a fresh one would behave the same, so that it need be neither kept nor saved. */
  isEmpty(): boolean;
  /** Rows, states and due times, never a buffer's layout. What this returns is a stored format. */
  save(): unknown;
  /**
   * A quicker way to a copy of what `save` gives, for another version in this process, whose call in this role is
   * `heir`. Loading that must do this one no harm that `loan` does not undo, since it runs on if the other is refused.
   */
  handOver?(loan: Loan, heir: Call | undefined): unknown;
  /** A quicker way into a snapshot, in a form that `unpackState` turns into what `save` gives. A stored format too. */
  pack?(): unknown;
  /** Fills a fresh one. */
  load(saved: never): void;
  /** How much it holds. */
  measure?(): { readonly rows?: number; readonly groups?: number };
  /** Runs once time is known: after any `load`, and before any event. `first` is true as an app's life begins. */
  start?(first: boolean): void;
  /** Gives up what it holds back, because a finite input has ended. */
  close?(): void;
  /** Cancels its timers and releases users' states. It is not used again. */
  dispose?(): void;
}

/** The states of a top-level query, or of a whole partition for one key. Generated code names the fields. */
export type Instance = { readonly key: unknown } & { readonly [field: `$${string}`]: Stateful };

/** What an operator leaves with each row of a window, to get back when the row leaves. */
export interface MemoCodec {
  save(memo: never): unknown;
  /** True if `load` also takes another version's memo as it is. */
  readonly loadsUnsaved?: boolean;
  load(saved: never, owner: Instance): unknown;
}
