import path from 'node:path';
import { type AppHost, type Deployment, HostError, type HostOptions, type Limits } from './api.js';
import { readCheckpoint } from './store/checkpoint.js';
import { makeFolder } from './store/files.js';
import { holdsApp, removeFolder } from './store/folder.js';
import { deploymentOf } from './store/functions.js';
import { compileApart } from './supervisor/check.js';
import { HostedApp, withAbsolutePaths } from './supervisor/hosted-app.js';
import type { ProcessOptions } from './supervisor/worker-process.js';

const MB = 2 ** 20;

const DEFAULT_LIMITS: Limits = {
  memory: 2048 * MB,
  stall: 10_000,
  checkpointBytes: 32 * MB,
  checkpointInterval: 10_000,
  backlog: 64 * MB,
  keys: 100_000,
  errorBytes: 1024 * MB,
};

function complete(options: HostOptions): ProcessOptions {
  const given = Object.entries(options.limits ?? {}).filter(([, value]) => value !== undefined);
  return {
    ...options,
    folder: path.resolve(options.folder),
    limits: { ...DEFAULT_LIMITS, ...Object.fromEntries(given) },
  };
}

/** Starts a new app. If that fails, it leaves no folder. */
export async function createHost(given: HostOptions, deployment: Deployment): Promise<AppHost> {
  const options = complete(given);
  const { folder } = options;
  if (holdsApp(folder)) throw new HostError('refused', `${folder} holds an app already`);
  await removeFolder(folder);
  await makeFolder(folder);
  const host = new HostedApp(options, deployment);
  try {
    await host.supervisor.create(withAbsolutePaths(deployment));
    return host;
  } catch (error) {
    await removeFolder(folder);
    throw error;
  }
}

/**
 * Resolves once the first attempt at recovery has ended; `status()` says how. It rejects if the checkpoint is damaged.
 * It gives undefined, and clears the folder, if a crash came before any version was stored or during a removal.
 */
export async function openHost(given: HostOptions): Promise<AppHost | undefined> {
  const options = complete(given);
  if (!holdsApp(options.folder)) return void (await removeFolder(options.folder));
  const { version } = await readCheckpoint(options.folder);
  const host = new HostedApp(options, deploymentOf(options.folder, version));
  await host.supervisor.recover();
  return host;
}

/** Compiles a first version in a process of its own, and stores nothing. */
export function checkDeployment(given: HostOptions, deployment: Deployment): Promise<void> {
  return compileApart(complete(given), withAbsolutePaths(deployment));
}
