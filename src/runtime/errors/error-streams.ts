import type { Services } from '../host.js';
import type { ErrorRecord } from './error-record.js';

/** Turns the errors of queries into events, with the values of `ERROR_FIELDS`. */
export class ErrorStreams {
  private publishing = false;

  constructor(private readonly services: Services) {}

  /** Where a query's errors go. They wait for the end of the turn, since they may lead back to the query. */
  route(publish: (time: number, values: unknown[]) => void): (record: ErrorRecord) => void {
    const { turns, clock } = this.services;
    return (record) => {
      // An error in the handling of an error could go round for ever.
      if (this.publishing) return turns.report(record);
      const { message, stream, function: name, place, input, time = clock.now() } = record;
      const values = [message, stream ?? null, name ?? null, place?.line ?? null, new Date(time), input ?? null];
      turns.defer(() => turns.take(() => this.publish(() => publish(time, values))));
    };
  }

  private publish(send: () => void): void {
    this.publishing = true;
    try {
      send();
    } finally {
      this.publishing = false;
    }
  }
}
