import { isDeepStrictEqual } from 'node:util';
import { readFiles, readManifest } from '../../catalog/bundle/format.js';
import type { AppChange, BundleChange, BundleInfo, ChangeOptions, Language } from '../api.js';
import { ApiError, failureOf } from '../errors.js';
import type { Surroundings } from '../services.js';
import type { SqlPool } from '../sql/pool.js';
import type { AppHistory, Apps, StoredApp } from './apps.js';
import { type Bundles, newest, type Rollout, type Shelf, type StoredBundle } from './bundles.js';
import { checkName } from './names.js';
import { labelsFor, Rollouts } from './rollout.js';
import { type Draft, extended, findVersion, isMentioned, namesOf, shelfWith } from './versions.js';

export interface Upload {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface AppUpload {
  readonly text: string;
  readonly language: Language;
  readonly variables: Readonly<Record<string, string>>;
  readonly bundles: readonly Upload[];
}

/** Makes every change to apps and bundles, one at a time. */
export class Deployer {
  private readonly rollouts: Rollouts;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly surroundings: Surroundings,
    private readonly apps: Apps,
    private readonly bundles: Bundles,
    private readonly sql: SqlPool,
  ) {
    this.rollouts = new Rollouts(surroundings, apps, bundles);
  }

  /** Runs some work when no other change is under way, or left half done. */
  inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.queue.then(async () => {
      await this.rollouts.resume();
      return work();
    });
    // Files that are left over now are swept after the next change.
    this.queue = result.finally(() => this.bundles.sweep()).catch(() => {});
    return result;
  }

  /** Resolves when the changes that have been asked for are over. */
  settled(): Promise<unknown> {
    return this.queue;
  }

  putApp(name: string, { bundles, ...app }: AppUpload, options: ChangeOptions): Promise<AppChange> {
    return this.inTurn(async () => {
      checkName('app', name, [...this.apps.names(), ...this.apps.unreadable.keys()]);
      const drafts: Draft<StoredBundle>[] = [];
      for (const upload of bundles) drafts.push(await this.receive(upload, 'upload'));
      const companions = Object.fromEntries(drafts.map((draft) => [draft.name, draft.sha256]));
      return this.changeApp(name, { ...app, companions }, drafts, options);
    });
  }

  /** Functions that were deployed with the app go back with it. */
  rollBackApp(name: string, version: number | undefined, options: ChangeOptions): Promise<AppChange> {
    return this.inTurn(() => {
      const history = this.apps.history(name);
      const target = findVersion(name, history, version);
      const changed = Object.entries(target.companions).filter(([key, hash]) => history[0].companions[key] !== hash);
      const drafts = changed.map(([bundle, hash]) => {
        const kept = this.bundles.index.shelf.find((each) => each.name === bundle && each.sha256 === hash);
        if (kept) return { ...kept, rollbackOf: kept.version };
        throw new ApiError('not-found', `The bundle ${bundle} of version ${target.version} is no longer kept`);
      });
      return this.changeApp(name, { ...target, rollbackOf: target.version }, drafts, options);
    });
  }

  removeApp(name: string): Promise<void> {
    return this.inTurn(async () => {
      await this.apps.remove(name);
      this.surroundings.log('info', 'Removed the app', { app: name });
    });
  }

  putBundle(upload: Upload, source: BundleInfo['source'], options: ChangeOptions): Promise<BundleChange> {
    return this.inTurn(async () =>
      this.changeBundle(upload.name, this.shelfWith([await this.receive(upload, source)]), options),
    );
  }

  rollBackBundle(name: string, version: number | undefined, options: ChangeOptions): Promise<BundleChange> {
    return this.inTurn(() => {
      const target = findVersion(name, this.bundles.history(name), version);
      return this.changeBundle(name, this.shelfWith([{ ...target, rollbackOf: target.version }]), options);
    });
  }

  removeBundle(name: string, options: ChangeOptions): Promise<BundleChange> {
    return this.inTurn(() => {
      const versions = this.bundles.history(name);
      const rest = this.bundles.index.shelf.filter((bundle) => !versions.includes(bundle));
      return this.changeBundle(name, rest, options);
    });
  }

  /** An app keeps the bundles that it had while it has no use for newer ones. A query of it may be the first use. */
  async prepareFor(name: string, query: string): Promise<void> {
    const isBehind = (): boolean => {
      const own = this.apps.labels(name)?.bundles;
      const lacking = this.bundles.current().filter(({ sha256 }) => own && !own.includes(sha256));
      // A hand-over to an app that is down would be a deploy, which is not for a query to make.
      return isMentioned(lacking, query) && this.apps.host(name).status().state === 'running';
    };
    if (!isBehind()) return;
    await this.inTurn(async () => {
      if (!isBehind()) return;
      const history = this.apps.history(name);
      await this.rollouts.run({ shelf: this.bundles.index.shelf, apps: [{ name, from: history, to: history }] }, false);
    });
  }

  private async changeApp(
    name: string,
    draft: Draft<StoredApp>,
    drafts: Draft<StoredBundle>[],
    options: ChangeOptions,
  ): Promise<AppChange> {
    const { dryRun = false, discardState } = options;
    const shelf = this.shelfWith(drafts);
    const labels = this.apps.labels(name);
    const from = labels?.history;
    const contents = ({ text, language, variables, companions }: Draft<StoredApp>) => [
      text,
      language,
      variables,
      companions,
    ];
    const to =
      from && isDeepStrictEqual(contents(from[0]), contents(draft))
        ? from
        : extended(from ?? [], draft, this.surroundings.limits.versions);
    const bundles = newest(shelf).filter((bundle) => !this.bundles.index.shelf.includes(bundle));
    const change = {
      name,
      version: to[0].version,
      dryRun,
      bundles: bundles.map(({ name, version }) => ({ name, version })),
    };
    const isSame =
      to === from && isDeepStrictEqual(labels?.bundles, labelsFor(to, shelf).bundles) && bundles.length === 0;
    if (isSame && !discardState && this.apps.host(name).status().state === 'running')
      return { ...change, outcome: 'unchanged', changes: [], pause: 0, apps: [] };

    const apps = [...(await this.usersOf(shelf)).filter((app) => app.name !== name), { name, from, to }];
    const reports = await this.rollouts.run({ shelf, apps, discardState }, dryRun, name);
    const { changes = [], pause = 0 } = reports.at(-1) ?? {};
    if (!dryRun) this.surroundings.log('info', 'Deployed the app', { app: name, version: change.version, pause });
    return { ...change, outcome: from ? 'replaced' : 'created', changes, pause, apps: reports.slice(0, -1) };
  }

  private async changeBundle(name: string, shelf: Shelf, options: ChangeOptions): Promise<BundleChange> {
    const { dryRun = false, discardState } = options;
    const [before, after] = [this.bundles.index.shelf, shelf].map((each) =>
      each.find((bundle) => bundle.name === name),
    );
    const { version, functions } = (after ?? before) as StoredBundle;
    const change = { name, version, dryRun, functions: namesOf({ functions }) };
    if (before === after) return { ...change, outcome: 'unchanged', apps: [] };
    const apps = await this.rollouts.run({ shelf, apps: await this.usersOf(shelf), discardState }, dryRun);
    if (!dryRun)
      this.surroundings.log('info', `${after ? 'Deployed' : 'Removed'} the bundle`, { bundle: name, version });
    const outcome = before?.version === version ? 'unchanged' : before ? 'replaced' : 'created';
    return { ...change, outcome: after ? outcome : 'removed', apps };
  }

  /** Stores a bundle's file, and checks that it is whole. */
  private async receive({ name, bytes }: Upload, source: BundleInfo['source']): Promise<Draft<StoredBundle>> {
    checkName(
      'bundle',
      name,
      this.bundles.current().map((bundle) => bundle.name),
    );
    const sha256 = await this.bundles.keep(name, bytes);
    const file = this.bundles.fileOf({ name, sha256 });
    try {
      const manifest = readManifest(file);
      readFiles(file, manifest);
      const functions = manifest.functions.map(({ name, kind, signature, description }) => ({
        name,
        kind,
        signature,
        description,
      }));
      return { name, source, sha256, bytes: bytes.length, functions, modules: [...manifest.modules] };
    } catch (error) {
      throw new ApiError('invalid', failureOf(error).message.replace(/^.*?\.millrace /, `The upload of ${name} `));
    }
  }

  private shelfWith(drafts: readonly Draft<StoredBundle>[]): Shelf {
    return shelfWith(this.bundles.index.shelf, drafts, this.surroundings.limits.versions);
  }

  /** Checks that a new shelf's code loads, and gives the apps that must change over to it. */
  private async usersOf(shelf: Shelf): Promise<Rollout['apps']> {
    const [before, after] = [this.bundles.current(), newest(shelf)];
    const added = after.filter((bundle) => !before.includes(bundle));
    const changed = [...added, ...before.filter((bundle) => !after.includes(bundle))];
    if (added.length > 0) await this.sql.tryLoading(this.bundles.files(shelf));
    const names = changed.flatMap(namesOf);
    // Calls leave out sinks, formats and modules, and are not known while an app is down. The text names them all.
    return this.apps.names().flatMap((name) => {
      const history: AppHistory = this.apps.history(name);
      const isUser =
        this.apps
          .host(name)
          .status()
          .calls.some((call) => names.includes(call)) || isMentioned(changed, history[0].text);
      return isUser ? { name, from: history, to: history } : [];
    });
  }
}
