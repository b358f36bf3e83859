import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { sha256 } from '../../catalog/bundle/format.js';
import { makeFolder, writeDurably } from '../../host/store/files.js';
import type { BundleInfo } from '../api.js';
import { type DataFolder, readJson, writeJson } from '../folder/data-folder.js';
import type { AppHistory } from './apps.js';
import { notFound } from './names.js';

export interface StoredBundle extends BundleInfo {
  /** What `calljs` can name. */
  readonly modules: readonly string[];
}

/** Every kept version of every bundle. Those of one name have the newest first. */
export type Shelf = readonly StoredBundle[];

/** A change of bundles and of the apps that use them. It is stored before the first app changes. */
export interface Rollout {
  readonly shelf: Shelf;
  readonly apps: readonly { readonly name: string; readonly from?: AppHistory | undefined; readonly to: AppHistory }[];
  readonly discardState?: readonly string[] | undefined;
}

interface Index {
  readonly shelf: Shelf;
  readonly rollout?: Rollout | undefined;
  /** The hash that each file in a plugins folder had when it was last deployed. */
  readonly dropped: Readonly<Record<string, string>>;
}

const INDEX = 'index.json';

export function newest(shelf: Shelf): StoredBundle[] {
  const current = shelf.filter((bundle) => shelf.find(({ name }) => name === bundle.name) === bundle);
  return current.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** What the server packed by itself gives way to whatever someone deploys. */
export function isStandIn({ source, rollbackOf }: Pick<BundleInfo, 'source' | 'rollbackOf'>): boolean {
  return source === 'project' && rollbackOf === undefined;
}

/** The deployed bundles on disk: an index, and each version's file in a folder named by its hash. */
export class Bundles {
  private stored: Index;
  private readonly root: string;

  constructor(folder: DataFolder) {
    this.root = folder.bundles;
    const file = path.join(this.root, INDEX);
    this.stored = existsSync(file) ? readJson(file) : { shelf: [], dropped: {} };
  }

  get index(): Index {
    return this.stored;
  }

  current(): StoredBundle[] {
    return newest(this.stored.shelf);
  }

  history(name: string): readonly [StoredBundle, ...StoredBundle[]] {
    const [first, ...older] = this.stored.shelf.filter((bundle) => bundle.name === name);
    return first
      ? [first, ...older]
      : notFound(
          'bundle',
          name,
          this.current().map((bundle) => bundle.name),
        );
  }

  /** The files of the newest versions. */
  files(shelf = this.stored.shelf): string[] {
    return newest(shelf).map((bundle) => this.fileOf(bundle));
  }

  fileOf(bundle: Pick<BundleInfo, 'name' | 'sha256'>): string {
    return path.join(this.root, bundle.sha256, `${bundle.name}.millrace`);
  }

  /** Gives the hash. The file lasts until `sweep`, unless the index has it by then. */
  async keep(name: string, bytes: Uint8Array): Promise<string> {
    const hash = sha256(bytes);
    const file = this.fileOf({ name, sha256: hash });
    await makeFolder(path.dirname(file));
    await writeDurably(file, [bytes]);
    return hash;
  }

  async save(changes: Partial<Index>): Promise<void> {
    const next = { ...this.stored, ...changes };
    await writeJson(path.join(this.root, INDEX), next);
    this.stored = next;
  }

  async sweep(): Promise<void> {
    const { shelf, rollout } = this.stored;
    const needed = new Set([INDEX, ...[...shelf, ...(rollout?.shelf ?? [])].map((bundle) => bundle.sha256)]);
    for (const name of await readdir(this.root))
      if (!needed.has(name)) await rm(path.join(this.root, name), { recursive: true, force: true });
  }
}
