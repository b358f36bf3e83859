import type { AppPlan } from '../plan/app.js';
import type { Source } from '../plan/diagnostic.js';
import { estateInSnapshot, requireAccepted } from '../runtime/state/snapshot.js';
import type { App, CompileOptions } from './api.js';
import { RunningApp } from './app.js';
import { defaultLogger } from './logger.js';
import { planOf, sourceOf } from './planning.js';
import { Version } from './version.js';

/** Compiles an app. Rejects with a `CompileError`, or a `SnapshotError` if `restore` does not fit it. */
export async function compile(text: string, options: CompileOptions = {}): Promise<App> {
  const source = sourceOf(text, options, 'compile');
  return compilePlan(await planOf(source, options), source, options);
}

/** Rejects as `compile` would. It is several times quicker, as generating a query's code finds no mistakes. */
export async function checkApp(text: string, options: CompileOptions): Promise<void> {
  const source = sourceOf(text, options, 'checkApp');
  const plan = await planOf(source, options);
  await Version.check(plan, source, options);
  const connectorsAlone = { ...plan, body: [], aggregations: new Map() };
  await (await compilePlan(connectorsAlone, source, options)).stop();
}

/** Makes an app of another's plan, or of a part of it. */
export async function compilePlan(plan: AppPlan, source: Source, options: CompileOptions): Promise<App> {
  const { restore, ...lasting } = options;
  const version = await Version.of(plan, source, lasting);
  try {
    const estate = restore === undefined ? undefined : estateInSnapshot(restore);
    const changes = estate ? version.inherit(estate) : [];
    requireAccepted(changes, 'The snapshot');
    for (const { id, outcome } of changes) {
      if (outcome === 'dropped' && !estate?.legacies.get(id)?.isEmpty)
        (options.logger ?? defaultLogger).warn(`The saved state of ${id} is left behind`);
    }
    return new RunningApp(version, changes);
  } catch (error) {
    version.dispose();
    throw error;
  }
}
