import { type Check, note } from '../report.js';

/** A source, a sink or a store talks to the world, so nothing opens one unasked. */
export async function checkTransport(): Promise<Check[]> {
  return [note('opened only by app tests that say "connect: true"')];
}
