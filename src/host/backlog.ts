/** How many characters of events may wait for one reader. */
const MOST_WAITING = 8 * 2 ** 20;

/** Events on their way to a reader that may be slow. Past a limit they are only counted, until it has caught up. */
export class Backlog {
  private waiting: string[] = [];
  private size = 0;
  private missed = 0;
  private isBusy = false;

  /** `missed` counts the events that were left out after those that are delivered. */
  constructor(private readonly deliver: (events: string[], missed: number) => unknown) {}

  add(event: string): void {
    if (this.missed > 0 || this.size > MOST_WAITING) this.missed++;
    else {
      this.waiting.push(event);
      this.size += event.length;
    }
    this.wake();
  }

  miss(count: number): void {
    this.missed += count;
    this.wake();
  }

  private wake(): void {
    if (this.isBusy) return;
    this.isBusy = true;
    queueMicrotask(() => void this.empty());
  }

  private async empty(): Promise<void> {
    while (this.waiting.length > 0 || this.missed > 0) {
      const { waiting, missed } = this;
      [this.waiting, this.size, this.missed] = [[], 0, 0];
      await this.deliver(waiting, missed);
    }
    this.isBusy = false;
  }
}
