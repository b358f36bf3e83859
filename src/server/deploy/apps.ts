import { readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { AppHost, Deployment, HostOptions, Limits, ReplaceReport } from '../../host/api.js';
import { checkDeployment, createHost, openHost } from '../../host/index.js';
import { NO_FIGURES } from '../../host/supervisor/hosted-app.js';
import { messageOf } from '../../sdk/index.js';
import type { AppInfo, AppVersion, ChangeOptions, Status } from '../api.js';
import { ApiError } from '../errors.js';
import { mapMessages } from '../secrets.js';
import type { Surroundings } from '../services.js';
import { isName, notFound } from './names.js';

export interface StoredApp extends AppVersion {
  readonly text: string;
  readonly variables: Readonly<Record<string, string>>;
  /** The hashes of the bundles that were deployed with it, by name. */
  readonly companions: Readonly<Record<string, string>>;
}

/** The newest first. */
export type AppHistory = readonly [StoredApp, ...StoredApp[]];

/** The host stores these with each version in one step, so the history never disagrees with what runs. */
export type Labels = {
  readonly history: AppHistory;
  /** The hashes of the bundles that it was given. */
  readonly bundles: readonly string[];
};

export function versionOf({ version, deployedAt, rollbackOf, language }: StoredApp): AppVersion {
  return { version, deployedAt, rollbackOf, language };
}

/** The server's apps and pipelines, each in a host of its own. */
export class Apps {
  private readonly hosts = new Map<string, AppHost>();
  /** Why each folder that gave no host could not be opened. */
  readonly unreadable = new Map<string, string>();

  constructor(
    private readonly surroundings: Surroundings,
    private readonly limits: Partial<Limits>,
  ) {}

  /** One app that cannot be opened keeps no other from running. */
  async recover(): Promise<void> {
    const { folder, log } = this.surroundings;
    const entries = readdirSync(folder.apps, { withFileTypes: true });
    const names = entries.filter((entry) => !entry.isFile() && isName(entry.name)).map(({ name }) => name);
    const open = async (name: string): Promise<void> => {
      // What a host says as it starts is held until it is known which secrets its app names.
      let held: Parameters<HostOptions['log']>[] | undefined = [];
      const options = this.optionsFor(name);
      try {
        const host = await openHost({ ...options, log: (...line) => (held ? held.push(line) : options.log(...line)) });
        if (!host) return;
        this.surroundings.secrets.noteVariablesIn(host.deployment.text);
        this.hosts.set(name, host);
      } catch (error) {
        this.unreadable.set(name, messageOf(error));
        log('error', `The app cannot be opened: ${messageOf(error)}`, { app: name });
      } finally {
        for (const line of held) options.log(...line);
        held = undefined;
      }
    };
    await Promise.all(names.map(open));
  }

  names(): string[] {
    return [...this.hosts.keys()].sort();
  }

  host(name: string): AppHost {
    const host = this.hosts.get(name);
    if (host) return host;
    const problem = this.unreadable.get(name);
    if (problem === undefined) return notFound('app', name, this.names());
    throw new ApiError('damaged', `${name} cannot be opened: ${problem}`);
  }

  /** Undefined if the name is free. */
  labels(name: string): Labels | undefined {
    return this.hosts.has(name) || this.unreadable.has(name) ? this.labelsOf(name) : undefined;
  }

  history(name: string): AppHistory {
    return this.labelsOf(name).history;
  }

  info(name: string, status: Status = this.host(name).status()): AppInfo {
    const [current] = this.history(name);
    const hidden = mapMessages(status, (message) => this.surroundings.secrets.hideWords(message, current.text));
    return { name, ...versionOf(current), status: hidden };
  }

  /** An app that cannot be opened is listed too, as failed and at version 0. */
  list(): AppInfo[] {
    const unreadable = [...this.unreadable].map(([name, reason]): AppInfo => {
      const lag = { requests: 0, bytes: 0, milliseconds: 0 };
      const idle = { ...NO_FIGURES, pid: undefined, restarts: 0, lastRestart: undefined, lag };
      const problem = this.surroundings.secrets.hide(reason);
      return { name, version: 0, deployedAt: 0, language: 'siddhiql', status: { ...idle, state: 'failed', problem } };
    });
    return [...this.names().map((name) => this.info(name)), ...unreadable];
  }

  /** Starts an app, or hands a running one over. */
  async put(name: string, labels: Labels, bundles: readonly string[], options: ChangeOptions): Promise<ReplaceReport> {
    const [{ text, language, variables }] = labels.history;
    const deployment: Deployment = { text, language, variables, bundles, labels };
    const { dryRun, discardState } = options;
    const host = this.hosts.get(name);
    this.surroundings.secrets.noteVariablesIn(text);
    if (host) return host.replace(deployment, { dryRun, discardState: discardState?.includes('all') || discardState });
    if (dryRun) await checkDeployment(this.optionsFor(name), deployment);
    else this.hosts.set(name, await createHost(this.optionsFor(name), deployment));
    return { changes: [], pause: 0 };
  }

  async remove(name: string): Promise<void> {
    if (this.unreadable.has(name)) await rm(this.optionsFor(name).folder, { recursive: true, force: true });
    else await this.host(name).remove();
    this.hosts.delete(name);
    this.unreadable.delete(name);
  }

  async stop(): Promise<void> {
    const stop = ([app, host]: [string, AppHost]) =>
      host.stop().catch((error) => this.surroundings.log('error', messageOf(error), { app }));
    await Promise.all([...this.hosts].map(stop));
  }

  private labelsOf(name: string): Labels {
    return this.host(name).deployment.labels as Labels;
  }

  private optionsFor(name: string): HostOptions {
    const { folder, log, secrets } = this.surroundings;
    // An app that no longer compiles, since its variables have changed, says so as an error.
    const hidden = (message: string) => secrets.hideWords(message, this.hosts.get(name)?.deployment.text ?? '');
    return {
      name,
      folder: path.join(folder.apps, name),
      limits: this.limits,
      log: (level, message) => log(level, level === 'error' ? hidden(message) : message, { app: name }),
    };
  }
}
