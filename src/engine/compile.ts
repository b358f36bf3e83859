import { compileApp } from '../codegen/app.js';
import type { Environment } from '../codegen/build.js';
import { planApp } from '../languages/siddhiql/index.js';
import type { AppPlan } from '../plan/app.js';
import { CompileError } from '../plan/compile-error.js';
import { callsOfApp } from '../plan/contents.js';
import type { Source } from '../plan/diagnostic.js';
import { rewriteApp } from '../plan/rewrite.js';
import { wallClock } from '../runtime/clock.js';
import { Host, placesIn } from '../runtime/host.js';
import { restoreSnapshot } from '../runtime/snapshot.js';
import { Stores } from '../runtime/stores.js';
import { ClockTimeline, PlaybackTimeline } from '../runtime/timeline.js';
import { Turns } from '../runtime/turns.js';
import { describeValue } from '../sdk/index.js';
import type { App, CompileOptions, Input } from './api.js';
import { RunningApp } from './app.js';
import { catalogFor } from './catalog.js';
import { ConnectorError } from './connections.js';
import { defaultLogger } from './logger.js';
import { Setups } from './setup.js';

/** Compiles an app. Rejects with a `CompileError`, or a `SnapshotError` if `restore` does not fit it. */
export async function compile(text: string, options: CompileOptions = {}): Promise<App> {
  if (typeof text !== 'string') throw new TypeError(`compile takes the text of an app, not ${describeValue(text)}`);
  const source = { name: options.file ?? 'app', text };
  return compilePlan(rewriteApp(await planIn(source, options)), source, options);
}

/** Makes an app of another's plan, or of a part of it. */
export async function compilePlan(plan: AppPlan, source: Source, options: CompileOptions): Promise<App> {
  const { clock = wallClock, logger = defaultLogger } = options;
  const turns = new Turns();
  const timeline = plan.playback
    ? new PlaybackTimeline(clock, turns, plan.playback.heartbeat)
    : new ClockTimeline(clock, turns);
  const environment: Environment = {
    plan,
    services: { turns, timeline, clock, place: placesIn(source) },
    stores: new Stores(plan),
  };
  const setups = new Setups(environment, logger);
  await setups.run(callsOfApp(plan));
  if (setups.diagnostics.length > 0) throw new CompileError(source, setups.diagnostics);

  const generated = compileApp<Input>(environment, setups.calls);
  const sharedUnits = setups.shared.units(new Host(environment.services, undefined, undefined, 0));
  const compiled = { ...generated, units: [...sharedUnits, ...generated.units] };
  try {
    const app = new RunningApp(environment, compiled, setups.shared.callers, logger);
    if (options.restore !== undefined)
      restoreSnapshot(options.restore, compiled.units, timeline, { discard: options.discardState ?? false, logger });
    return app;
  } catch (error) {
    for (const unit of compiled.units) unit.dispose();
    throw error instanceof ConnectorError
      ? new CompileError(source, [{ code: 'connector', message: error.message, span: error.span }])
      : error;
  }
}

function languageOf({ name, text }: Source): 'siddhiql' | 'streamsql' {
  const startsWithCreate = /^\s*(?:--[^\n]*\n\s*)*create\s/i.test(text);
  return /\.ssql$/i.test(name) || (startsWithCreate && !/\.siddhi$/i.test(name)) ? 'streamsql' : 'siddhiql';
}

async function planIn(source: Source, options: CompileOptions): Promise<AppPlan> {
  const { language = languageOf(source), variables, replace } = options;
  const catalog = catalogFor(options);
  if (language === 'siddhiql') return planApp(source, { catalog, variables, replace });
  if (language === 'streamsql') return (await import('../languages/streamsql/index.js')).planStreamSql(source, catalog);
  throw new TypeError(`"language" is 'siddhiql' or 'streamsql', not ${describeValue(language)}`);
}
