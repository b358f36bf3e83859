import type { Deployment, ReplaceOptions, StoredError } from '../api.js';

/** A deployment as it is stored. Its bundles are named relative to the host's folder. */
export interface Version extends Deployment {
  readonly bundles: readonly string[];
}

/** One event of the log: the number of its entry, and its index there. */
export interface Place {
  readonly entry: number;
  readonly index: number;
}

/** An event that ends the app's process each time. */
export interface Culprit extends Place {
  readonly reason: string;
}

/** An idempotency key, with the checksum of the request that used it. */
export type RequestKey = readonly [key: string, checksum: number];

/** All that changes an app's state, but for the passing of time. Each entry has a body, which may be empty. */
export type Entry =
  /** The body is the request's, as it came. */
  | { readonly kind: 'request'; readonly stream: string; readonly key?: RequestKey | undefined }
  /** The body holds what sources delivered. */
  | { readonly kind: 'deliveries' }
  | { readonly kind: 'write'; readonly query: string }
  | { readonly kind: 'replace'; readonly version: Version; readonly discardState: ReplaceOptions['discardState'] }
  | { readonly kind: 'errors'; readonly records: readonly NewError[] }
  | { readonly kind: 'resend' | 'discard'; readonly ids: readonly number[] }
  | { readonly kind: 'skip'; readonly culprit: Culprit };

/** The part of an app or a pipeline that failed on an event which other parts have had. */
export interface Address {
  readonly id: string;
  /** Present if no other reader of the stream had this role. It finds the part again once an edit has changed its id. */
  readonly role?: string | undefined;
  /** Why the event must not be sent to it again. */
  readonly obstacle?: string | undefined;
  /** True if the failure stopped a pipeline. */
  readonly halted?: boolean | undefined;
}

export interface KeptError extends Omit<StoredError, 'obstacle'> {
  readonly address?: Address | undefined;
}

export type NewError = Omit<KeptError, 'id'>;

export interface Logged {
  /** Entries count from 1, with no gaps, over the app's whole life. */
  readonly number: number;
  readonly time: number;
  readonly entry: Entry;
  readonly body: Uint8Array;
}

export const NO_BODY = new Uint8Array(0);
