import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Ends a run early: for Ctrl-C, or for a failure that arose where it could not be thrown. */
export class Stopper {
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  readonly stopped = new Promise<void>((resolve) => this.signal.addEventListener('abort', () => resolve()));
  /** The shell's exit code for the signal that came, if one did. */
  signalExitCode: number | undefined;
  failure: { readonly error: unknown } | undefined;

  /** The first signal lets the run wind up; a second ends the process at once. */
  catchSignals(): void {
    for (const name of SIGNALS) {
      process.on(name, () => {
        if (this.signalExitCode !== undefined) process.exit(this.signalExitCode);
        this.signalExitCode = 128 + constants.signals[name];
        this.controller.abort();
      });
    }
  }

  /** Ends a run that has had enough. */
  finish(): void {
    this.controller.abort();
  }

  fail(error: unknown): void {
    this.failure ??= { error };
    this.controller.abort();
  }

  /** Waits for the work or for the stop. What the work throws once it has been stopped is only an echo of that. */
  async until(work: Promise<void>): Promise<void> {
    // A source may wait on nothing that Node knows of, and the process must not end under it.
    const keepAlive = setInterval(() => {}, 2 ** 30);
    await Promise.race([work.catch((error) => this.signal.aborted || this.fail(error)), this.stopped]);
    clearInterval(keepAlive);
  }
}
