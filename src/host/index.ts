import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import {
  type CheckDeployment,
  type CreateHost,
  HostError,
  type HostOptions,
  type Limits,
  type OpenHost,
} from './api.js';
import { makeFolder } from './store/files.js';
import { holdsApp, removeFolder } from './store/folder.js';
import { HostedApp, withAbsolutePaths } from './supervisor/hosted-app.js';
import { type ProcessOptions, WorkerProcess } from './supervisor/worker-process.js';

const MB = 2 ** 20;

export const DEFAULT_LIMITS: Limits = {
  memory: 2048 * MB,
  stall: 10_000,
  checkpointBytes: 32 * MB,
  checkpointInterval: 10_000,
  backlog: 64 * MB,
  keys: 100_000,
  errorRecords: 10_000,
};

function complete(options: HostOptions): ProcessOptions {
  const given = Object.entries(options.limits ?? {}).filter(([, value]) => value !== undefined);
  return {
    ...options,
    folder: path.resolve(options.folder),
    limits: { ...DEFAULT_LIMITS, ...Object.fromEntries(given) },
  };
}

export const createHost: CreateHost = async (given, deployment) => {
  const options = complete(given);
  const { folder } = options;
  if (holdsApp(folder)) throw new HostError('refused', `${folder} holds an app already`);
  await removeFolder(folder);
  await makeFolder(folder);
  const host = new HostedApp(options);
  try {
    await host.supervisor.create(withAbsolutePaths(deployment));
    return host;
  } catch (error) {
    await removeFolder(folder);
    throw error;
  }
};

export const openHost: OpenHost = async (given) => {
  const options = complete(given);
  if (!holdsApp(options.folder)) return void (await removeFolder(options.folder));
  const host = new HostedApp(options);
  await host.supervisor.recover();
  return host;
};

export const checkDeployment: CheckDeployment = async (given, deployment) => {
  const folder = await mkdtemp(path.join(tmpdir(), 'millrace-check-'));
  const worker = new WorkerProcess(complete({ ...given, folder }), false, () => {});
  try {
    await worker.call('check', withAbsolutePaths(deployment));
  } finally {
    await worker.kill();
    await rm(folder, { recursive: true, force: true });
  }
};
