import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../sdk/index.js';
import type { BundleChange, ChangeOptions } from '../api.js';
import { ApiError, failureOf } from '../errors.js';
import { mapMessages } from '../secrets.js';
import type { Surroundings } from '../services.js';
import type { AppHistory, Apps, Labels } from './apps.js';
import { type Bundles, newest, type Rollout, type Shelf } from './bundles.js';

type Reports = BundleChange['apps'];

export function labelsFor(history: AppHistory, shelf: Shelf): Labels {
  return { history, bundles: newest(shelf).map(({ sha256 }) => sha256) };
}

/**
 * Moves several apps to new bundles, all or none. Each is tried first, and then the rollout is stored, so a server
 * that crashed part of the way finishes it before it takes requests.
 */
export class Rollouts {
  constructor(
    private readonly surroundings: Surroundings,
    private readonly apps: Apps,
    private readonly bundles: Bundles,
  ) {}

  /** `subject` is the app whose text the client sent, if there is one. It comes last, as it may be new. */
  async run(rollout: Rollout, dryRun: boolean, subject?: string): Promise<Reports> {
    const { discardState, shelf } = rollout;
    const moveAll = async (options: ChangeOptions): Promise<Reports> => {
      const reports = [];
      for (const { name, to } of rollout.apps) {
        const report = await this.move(name, to, shelf, options).catch((error) => {
          throw this.refusal(error, name, to, name === subject);
        });
        reports.push({ name, ...report });
      }
      return reports;
    };
    const options = discardState ? { discardState } : {};
    if (dryRun) return moveAll({ ...options, dryRun });
    if (shelf === this.bundles.index.shelf) return moveAll(options);
    if (rollout.apps.length > 1) await moveAll({ ...options, dryRun: true });
    await this.bundles.save({ rollout });
    const reports = await moveAll(options).catch((error) => this.undo(rollout, error));
    await this.bundles.save({ shelf, rollout: undefined });
    return reports;
  }

  /** Finishes or undoes a rollout that a crash or a failing disk cut short. */
  async resume(): Promise<void> {
    const { rollout } = this.bundles.index;
    if (!rollout) return;
    const { shelf, discardState } = rollout;
    try {
      for (const { name, to } of rollout.apps)
        if (!this.isAt(name, to, shelf)) await this.move(name, to, shelf, discardState ? { discardState } : {});
    } catch (error) {
      const report = (failure: unknown) => this.surroundings.log('error', `A deploy was undone: ${messageOf(failure)}`);
      return this.undo(rollout, error).catch(report);
    }
    await this.bundles.save({ shelf, rollout: undefined });
    this.surroundings.log('info', 'Finished the deploy that was cut short');
  }

  private async undo({ apps, shelf }: Rollout, cause: unknown): Promise<never> {
    const stuck: string[] = [];
    for (const { name, from, to } of apps) {
      if (!from || !this.isAt(name, to, shelf)) continue;
      try {
        await this.move(name, from, this.bundles.index.shelf, {});
      } catch (error) {
        stuck.push(`${name} had changed over already, and cannot go back: ${messageOf(error)}`);
      }
    }
    await this.bundles.save({ rollout: undefined });
    if (stuck.length === 0) throw cause;
    throw new ApiError('internal', [messageOf(cause), ...stuck].join('\n'));
  }

  private isAt(name: string, history: AppHistory, shelf: Shelf): boolean {
    if (!this.apps.names().includes(name)) return false;
    const { bundles, history: own } = this.apps.labels(name) as Labels;
    return own[0].version === history[0].version && isDeepStrictEqual(bundles, labelsFor(history, shelf).bundles);
  }

  private async move(name: string, history: AppHistory, shelf: Shelf, options: ChangeOptions) {
    const report = await this.apps.put(name, labelsFor(history, shelf), this.bundles.files(shelf), options);
    return mapMessages(report, (text) => this.surroundings.secrets.hide(text));
  }

  private refusal(error: unknown, name: string, [{ text }]: AppHistory, isSubject: boolean): ApiError {
    const failure = mapMessages(failureOf(error), (message) => this.surroundings.secrets.hideWords(message, text));
    if (isSubject) return ApiError.from(failure);
    // The client sent no text that the places of diagnostics could point into.
    const { code, message, changes } = failure;
    const told = `Nothing was changed, because the app ${name} cannot go on with these functions:\n${message}`;
    return new ApiError(code === 'compile' ? 'refused' : code, told, changes && { changes });
  }
}
