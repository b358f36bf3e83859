import { listed } from '../../catalog/suggest.js';
import { titleOf } from '../../runtime/state/changes.js';
import type { AppChange, BundleChange, StateChange } from '../../server/api.js';
import { ApiError } from '../../server/errors.js';
import { CommandError, EXIT } from '../exit.js';
import { wholeNumber } from '../flags.js';
import { printMessage } from '../terminal/messages.js';
import { Client } from './client.js';
import type { ServerFlags } from './target.js';

export interface ChangeFlags extends ServerFlags {
  readonly dryRun?: boolean;
  readonly discardState?: readonly string[];
}

export interface NameFlags extends ServerFlags {
  readonly bundle?: boolean;
}

export function changeOptions({ dryRun, discardState }: ChangeFlags) {
  return { dryRun, discardState };
}

/** A name means an app, unless only a bundle has it. */
export async function isBundleName(client: Client, name: string, flags: NameFlags): Promise<boolean> {
  if (flags.bundle) return true;
  const [apps, bundles] = await Promise.all([client.call('GET /api/apps'), client.call('GET /api/bundles')]);
  return !apps.some((app) => app.name === name) && bundles.some((bundle) => bundle.name === name);
}

export async function rollback(name: string, flags: ChangeFlags & NameFlags & { readonly to?: string }): Promise<void> {
  const client = new Client(flags);
  const version = flags.to === undefined ? undefined : wholeNumber('--to', flags.to);
  const request = { name, query: { ...changeOptions(flags), version } };
  if (await isBundleName(client, name, flags))
    reportBundle(await client.call('POST /api/bundles/:name/rollback', request).catch(explainRefusal));
  else reportApp(await client.call('POST /api/apps/:name/rollback', request).catch(explainRefusal));
}

export async function remove(name: string, flags: NameFlags): Promise<void> {
  const client = new Client(flags);
  if (await isBundleName(client, name, flags))
    return reportBundle(await client.call('DELETE /api/bundles/:name', { name }));
  await client.call('DELETE /api/apps/:name', { name });
  printMessage(`Removed the app ${name}, with its state`);
}

export function reportApp({ bundles, apps, ...change }: AppChange): void {
  const { name, version, outcome, dryRun, changes, pause } = change;
  requireFit([...apps, change]);
  const deployed = dryRun ? 'Would deploy' : 'Deployed';
  for (const bundle of bundles) printMessage(`${deployed} the bundle ${bundle.name} as version ${bundle.version}`);
  reportHandovers(apps, dryRun);
  if (outcome === 'unchanged') printMessage(`The app ${name} is unchanged, at version ${version}`);
  else
    printMessage(
      `${deployed} the app ${name} as version ${version}${outcome === 'replaced' ? paused(pause, dryRun) : ''}`,
    );
  for (const line of stateLines(changes)) printMessage(line);
}

export function reportBundle({ name, version, outcome, dryRun, functions, apps }: BundleChange): void {
  requireFit(apps);
  if (outcome === 'unchanged') printMessage(`The bundle ${name} is unchanged, at version ${version}`);
  else if (outcome === 'removed') printMessage(`Removed the bundle ${name}`);
  else
    printMessage(
      `${dryRun ? 'Would deploy' : 'Deployed'} the bundle ${name} as version ${version}: ${listed(functions)}`,
    );
  reportHandovers(apps, dryRun);
}

/** Adds what would have become of each piece of state, and the way on. */
export function explainRefusal(error: unknown): never {
  if (!(error instanceof ApiError) || !error.details.changes) throw error;
  const { changes } = error.details;
  throw refusal([error.message, ...stateLines(changes.filter((change) => !isRefused(change)))], changes);
}

/** The server answers a dry run with its report, refusals and all. A script must be able to tell. */
function requireFit(apps: BundleChange['apps']): void {
  const unfit = apps.filter(({ changes }) => changes.some(isRefused));
  if (unfit.length === 0) return;
  const lines = unfit.flatMap(({ name, changes }) => [`The app ${name} would refuse this:`, ...stateLines(changes)]);
  throw refusal(
    lines,
    unfit.flatMap(({ changes }) => changes),
  );
}

function isRefused({ outcome }: StateChange): boolean {
  return outcome === 'refused';
}

function refusal(lines: readonly string[], changes: readonly StateChange[]): CommandError {
  const flags = changes.filter(isRefused).map(({ id }) => `--discard-state "${id}"`);
  const advice = `The old version runs on. To deploy and lose that state, add ${flags.join(' ')}`;
  return new CommandError([...lines, advice].join('\n'), EXIT.errors);
}

function reportHandovers(apps: BundleChange['apps'], dryRun: boolean): void {
  for (const { name, changes, pause } of apps) {
    printMessage(`The app ${name} ${dryRun ? 'would change' : 'changed'} over${paused(pause, dryRun)}`);
    for (const line of stateLines(changes)) printMessage(line);
  }
}

function paused(pause: number, dryRun: boolean): string {
  return dryRun ? '' : `, with a pause of ${Math.ceil(pause)} ms`;
}

function stateLines(changes: readonly StateChange[]): string[] {
  return changes.map(
    ({ outcome, reason, ...name }) =>
      `  ${outcome.padEnd(8)}  ${titleOf(name)}${reason && outcome !== 'kept' ? `: ${reason}` : ''}`,
  );
}
