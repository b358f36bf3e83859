import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Resources } from '../sdk/index.js';
import { isInside, RESOURCES_FOLDER, relativePath } from './paths.js';
import { filesUnder } from './sources.js';
import { didYouMean } from './suggest.js';

export interface ListedResources extends Resources {
  /** The files under `resources/`. */
  names(): string[];
}

/** The files of a project. Neither `..` nor a link leads out of it. */
export function folderResources(folder: string): ListedResources {
  const names = () => filesUnder(path.join(folder, RESOURCES_FOLDER), /^\./).map((file) => relativePath(folder, file));
  const resources = resourcesFrom((name) => {
    const file = path.resolve(folder, name);
    if (!isInside(folder, file) || (existsSync(file) && !isInside(realpathSync(folder), realpathSync(file)))) {
      throw new Error(`The resource "${name}" lies outside the project`);
    }
    if (statSync(file, { throwIfNoEntry: false })?.isFile()) return readFileSync(file);
    const hint = existsSync(path.join(folder, RESOURCES_FOLDER, name)) ? `. Did you mean "resources/${name}"?` : '';
    throw new Error(`The project has no resource "${name}"${hint}`);
  });
  return { ...resources, names };
}

/** The files that were packed into a bundle. Each reader gets a copy, as it would from a folder. */
export function packedResources(bundle: string, files: ReadonlyMap<string, Uint8Array>): ListedResources {
  const resources = resourcesFrom((name) => {
    const bytes = files.get(path.posix.normalize(name));
    if (bytes) return Buffer.from(bytes);
    const hint = didYouMean(name, files.keys()) ?? 'Only the files under resources/ are packed.';
    throw new Error(`${bundle} has no resource "${name}". ${hint}`);
  });
  return { ...resources, names: () => [...files.keys()] };
}

export function resourcesFrom(bytes: Resources['bytes'], table: Resources['table'] = noTable): Resources {
  return { bytes, text: (name) => new TextDecoder('utf-8', { fatal: true }).decode(bytes(name)), table };
}

async function noTable(name: string): Promise<never> {
  throw new Error(`There is no table resource "${name}". In SQL, ADD TABLE it and name it in CREATE FUNCTION … USING`);
}
