import { Backlog } from '../backlog.js';
import type { Program } from './program.js';
import type { Worker } from './startup.js';

/** The streams that somebody follows. Others have no listener, and so make no objects. */
export class Taps {
  private readonly open = new Map<string, { readonly backlog: Backlog; readonly close: () => void }>();

  constructor(
    private readonly program: Program,
    private readonly notify: Worker['notify'],
  ) {}

  watch(stream: string): void {
    if (this.open.has(stream)) return;
    this.listen(
      stream,
      new Backlog((events, missed) => this.notify({ kind: 'events', stream, lines: events.join('\n'), missed })),
    );
  }

  unwatch(stream: string): void {
    this.open.get(stream)?.close();
    this.open.delete(stream);
  }

  /** After a replacement a stream may have other attributes, or be gone. */
  renew(): void {
    for (const [stream, { backlog }] of [...this.open]) {
      this.unwatch(stream);
      try {
        this.listen(stream, backlog);
      } catch {
        void this.notify({ kind: 'gone', stream });
      }
    }
  }

  private listen(stream: string, backlog: Backlog): void {
    this.open.set(stream, { backlog, close: this.program.tap(stream, (json) => backlog.add(json)) });
  }
}
