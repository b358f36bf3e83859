import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sha256 } from '../../catalog/bundle/format.js';
import { NOT_BUNDLES } from '../../catalog/bundle/plugins.js';
import { reasonOf } from '../../catalog/file-errors.js';
import { filesUnder } from '../../catalog/sources.js';
import { spellSize } from '../limits.js';
import type { Services } from '../services.js';
import { nameOfFile } from './names.js';

/** Folders are polled, since change events do not cross network and container mounts. In milliseconds. */
const INTERVAL = 300;
/** What copying programs call a file until it is whole. */
const UNFINISHED = /(\.(part|partial|tmp|temp|crdownload|filepart|swp)|~)$/i;

/**
 * Deploys the bundles that appear or change in some folders, and removes those whose files are deleted. A file is read
 * once it has stopped changing; one that is still only half there fails its checksums, and is read again when it grows.
 */
export class PluginWatcher {
  /** Each file's size and times: at the last look, and when it was last acted on. */
  private seen = new Map<string, string>();
  private readonly handled = new Map<string, string>();

  constructor(
    private readonly services: Services,
    private readonly folders: readonly string[],
  ) {}

  /** Deploys what is there now, and goes on watching until the server stops. */
  async start(): Promise<void> {
    await this.look();
    await this.look();
    void this.watch();
  }

  private async watch(): Promise<void> {
    const { stopping } = this.services;
    while (await sleep(INTERVAL, !stopping.aborted, { signal: stopping }).catch(() => false)) await this.look();
  }

  private async look(): Promise<void> {
    const earlier = this.seen;
    // A folder that changes as it is listed is looked at again next time.
    this.seen = await this.list().catch(() => earlier);
    for (const file of new Set([...this.handled.keys(), ...this.seen.keys()])) {
      const now = this.seen.get(file);
      if (now !== earlier.get(file) || now === this.handled.get(file) || this.services.stopping.aborted) continue;
      if (now === undefined) this.handled.delete(file);
      else this.handled.set(file, now);
      await (now === undefined ? this.withdraw(file) : this.deploy(file)).catch((error) =>
        this.services.log('warn', `The change to a plugin was not taken: ${reasonOf(error)}`, { file }),
      );
    }
  }

  private async list(): Promise<Map<string, string>> {
    const files = this.folders
      .flatMap((folder) => filesUnder(folder, NOT_BUNDLES))
      .filter((file) => !UNFINISHED.test(file));
    const stamp = async (file: string): Promise<[string, string]> => {
      const { size, mtimeMs, ctimeMs } = await stat(file);
      return [file, `${size} ${mtimeMs} ${ctimeMs}`];
    };
    return new Map(await Promise.all(files.map(stamp)));
  }

  /** A file is deployed once, so a restart does not undo a rollback or a later upload. */
  private async deploy(file: string): Promise<void> {
    const { bundles, deployer, limits } = this.services;
    if ((await stat(file)).size > limits.bundle) throw new Error(`it has more than ${spellSize(limits.bundle)}`);
    const bytes = await readFile(file);
    const hash = sha256(bytes);
    if (bundles.index.dropped[this.keyOf(file)] === hash) return;
    await deployer.putBundle({ name: nameOfFile(file), bytes }, 'plugins', {});
    await deployer.inTurn(() => bundles.save({ dropped: { ...bundles.index.dropped, [this.keyOf(file)]: hash } }));
  }

  private async withdraw(file: string): Promise<void> {
    const { bundles, deployer } = this.services;
    const { [this.keyOf(file)]: hash, ...dropped } = bundles.index.dropped;
    if (hash === undefined) return;
    await deployer.inTurn(() => bundles.save({ dropped }));
    const own = bundles.current().find(({ name }) => name === nameOfFile(file));
    if (own?.sha256 === hash && own.source === 'plugins') await deployer.removeBundle(own.name, {});
  }

  /** It stays the same when the data folder is moved. */
  private keyOf(file: string): string {
    return path.relative(this.services.folder.root, file);
  }
}
