const MB = 2 ** 20;

/** Sizes are bytes, and times milliseconds. */
export const DEFAULT_LIMITS = {
  /** One request of events. */
  events: 16 * MB,
  /** A query, or any other body of text or JSON. */
  text: MB,
  bundle: 64 * MB,
  /** All bodies that are being read or worked on. */
  bodies: 256 * MB,
  connections: 1024,
  /** For a request's headers to arrive, and for all of it. */
  headersTime: 10_000,
  requestTime: 120_000,
  /** For how long a client may take none of a reply that waits for it. */
  readerTime: 30_000,
  /** For open requests to finish once the server is told to stop. */
  stopTime: 10_000,
  /** SQL requests that run at once. Others wait their turn. */
  queries: 4,
  queryTime: 600_000,
  /** The heap of one SQL process. A quarter is for sorts, groups and joins, which then spill to disk. */
  queryMemory: 2048 * MB,
  /** For a bundle's code to load. */
  loadTime: 20_000,
  /** How many versions of each app and bundle are kept. */
  versions: 20,
};

export type Limits = Readonly<typeof DEFAULT_LIMITS>;

export function spellSize(bytes: number): string {
  return bytes >= MB ? `${Math.round(bytes / MB)} MB` : `${bytes} bytes`;
}
