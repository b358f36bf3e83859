import { LAST_TIME } from '../../connectors/values/dates.js';
import { type TimeFlags, Timing } from '../../pipeline/files/timing.js';
import type { AppPlan } from '../../plan/app.js';
import { ManualClock } from '../../runtime/time/clock.js';
import { filesOfConnectors, refuseOverlap } from '../files/overlap.js';
import { type AppFlags, loadApp } from '../load-app.js';
import { Execution, type ExecutionFlags } from '../run/execution.js';
import { compileWithRoutes, type RouteFlags } from '../run/routes.js';
import { printMessage } from '../terminal/messages.js';

export type RunFlags = AppFlags & RouteFlags & TimeFlags & ExecutionFlags;

/** `load` may supply an app that is in no file. */
export async function run(path: string, flags: RunFlags, load = loadApp): Promise<void> {
  const timing = new Timing(flags);
  // The clock moves to the first row's time before the app starts.
  const clock = timing.replays ? new ManualClock(-LAST_TIME) : undefined;
  const file = await load(path, flags);
  const { app, routes } = await compileWithRoutes(file, flags, { clock });
  timing.check(app, file.source, routes.inputs);
  refuseOverlap(
    [path, ...[...routes.inputs, ...routes.tables].map((route) => route.path), ...filesOf(app.plan.sources)],
    [
      ...filesOf(app.plan.sinks),
      ...new Set(routes.outputs.map((route) => route.path)),
      ...(flags.errors === undefined ? [] : [flags.errors]),
    ],
  );
  if (routes.outputs.length === 0) warnIfUnseen(app.plan);
  process.exitCode = await new Execution({ app, catalog: file.catalog, routes, timing, clock, flags }).run();
}

function warnIfUnseen({ streams, sinks, tables }: AppPlan): void {
  if (sinks.length > 0 || [...tables.values()].some(({ store }) => store)) return;
  const last = [...streams.keys()].findLast((name) => /^\w/.test(name));
  printMessage(`Nothing will be shown, since a query reads each stream. To see one, add --output ${last}=-`);
}

function filesOf(connectors: AppPlan['sources' | 'sinks']): string[] {
  return filesOfConnectors(connectors.map(({ entry, settings }) => ({ type: entry.name, options: settings.options })));
}
