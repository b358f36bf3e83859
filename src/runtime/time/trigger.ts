import type { TriggerPlan } from '../../plan/app.js';
import { boundaryAfter, parseCron } from '../../sdk/index.js';
import type { Host } from '../host.js';
import type { Stateful } from '../state/state.js';
import type { SavedTimer, Timer } from './timeline.js';

export class Trigger implements Stateful {
  private readonly timer: Timer;
  private readonly next: (after: number) => number | undefined;

  constructor(
    private readonly at: TriggerPlan['at'],
    private readonly host: Host,
    private readonly send: (time: number) => void,
  ) {
    const { timeline } = host.services;
    if (at.kind === 'cron') this.next = parseCron(at.schedule);
    else
      this.next = (after) =>
        at.kind === 'every' ? boundaryAfter(after, timeline.origin ?? after, at.period) : undefined;
    this.timer = host.timer('step', (due) => {
      this.scheduleAfter(due);
      send(due);
    });
  }

  start(first: boolean): void {
    const { now } = this.host.services.timeline;
    if (!this.timer.isSet) this.scheduleAfter(now);
    if (first && this.at.kind === 'start') this.send(now);
  }

  isEmpty(): boolean {
    return !this.timer.isSet;
  }

  save(): SavedTimer {
    return this.timer.save();
  }

  load(saved: SavedTimer): void {
    this.timer.load(saved);
  }

  dispose(): void {
    this.timer.cancel();
  }

  private scheduleAfter(time: number): void {
    const due = this.next(time);
    if (due !== undefined) this.timer.set(due);
  }
}
