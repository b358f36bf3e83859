import type { AppPlan } from '../plan/app.js';
import type { StateChange } from '../runtime/state/changes.js';
import { type Estate, requireAccepted } from '../runtime/state/snapshot.js';
import type { Replacement } from './api.js';
import type { Version } from './version.js';

/** What a new version needs of the running app. */
export interface Succession {
  /** The running version's state. Throws if an event is under way. */
  estate(): Estate;
  /** Makes the new version the running one, and cannot fail. Resolves once its connections are open. A dry run has none. */
  readonly commit: (() => Promise<void>) | undefined;
}

export class PreparedVersion implements Replacement {
  readonly plan: AppPlan;
  private phase: 'ready' | 'running' | 'cancelled' = 'ready';
  private connecting: Promise<void> = Promise.resolve();

  constructor(
    private readonly version: Version,
    private readonly succession: Succession,
  ) {
    this.plan = version.environment.plan;
  }

  dryRun(): StateChange[] {
    this.requireReady();
    const estate = this.succession.estate();
    const twin = this.version.twin();
    try {
      return twin.inherit(estate);
    } finally {
      estate.loan.giveBack();
      twin.dispose();
    }
  }

  takeOver(): StateChange[] {
    this.requireReady();
    const { commit } = this.succession;
    if (!commit) throw new Error('This version was prepared for a dry run: prepare another');
    const estate = this.succession.estate();
    let changes: StateChange[];
    try {
      changes = this.version.inherit(estate);
      requireAccepted(changes, 'The running version');
    } catch (error) {
      estate.loan.giveBack();
      this.cancel();
      throw error;
    }
    this.phase = 'running';
    this.connecting = commit();
    return changes;
  }

  connected(): Promise<void> {
    return this.connecting;
  }

  cancel(): void {
    if (this.phase !== 'ready') return;
    this.phase = 'cancelled';
    this.version.halt();
    this.version.dispose();
  }

  private requireReady(): void {
    if (this.phase === 'running') throw new Error('This version has taken over already');
    if (this.phase === 'cancelled') throw new Error('This version was cancelled or refused: prepare another');
  }
}
