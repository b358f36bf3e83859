import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { builtIns } from '../../catalog/built-ins.js';
import { openBundle } from '../../catalog/bundle/plugins.js';
import type { Catalog } from '../../catalog/catalog.js';
import type { Deployment } from '../api.js';
import type { Version } from './entries.js';
import { makeFolder, writeDurably } from './files.js';
import { damaged } from './frames.js';

const FUNCTIONS = 'functions';

/** Copies a deployment's bundles into the host's folder, so that a replay runs the functions that first saw the events. */
export async function pinFunctions(folder: string, deployment: Deployment): Promise<[Version, Catalog]> {
  const bundles: string[] = [];
  for (const file of deployment.bundles ?? [])
    bundles.push(await keep(folder, path.basename(file), await readFile(file)));
  return [{ ...deployment, bundles }, installed(folder, bundles)];
}

export async function pinnedFunctions(folder: string, { bundles }: Version): Promise<Catalog> {
  for (const name of bundles) {
    const file = path.join(folder, name);
    if (!existsSync(file)) throw damaged(folder, `${name} is missing`);
    if (nameFor(path.basename(name), await readFile(file)) !== name) throw damaged(file, 'its hash does not match');
  }
  return installed(folder, bundles);
}

/** Deletes the copies that this version does not need. */
export async function dropFunctionsExcept(folder: string, { bundles }: Version): Promise<void> {
  const needed = new Set(bundles.map((name) => path.basename(path.dirname(name))));
  const all = path.join(folder, FUNCTIONS);
  for (const hash of existsSync(all) ? await readdir(all) : [])
    if (!needed.has(hash)) await rm(path.join(all, hash), { recursive: true });
}

export function deploymentOf(folder: string, version: Version): Deployment {
  return { ...version, bundles: version.bundles.map((name) => path.join(folder, name)) };
}

function installed(folder: string, bundles: readonly string[]): Catalog {
  const open = (name: string) => openBundle(path.join(folder, name), path.basename(name));
  return bundles.reduce((outer, name) => outer.withLibraries([open(name)]), builtIns);
}

function nameFor(basename: string, bytes: Uint8Array): string {
  return `${FUNCTIONS}/${createHash('sha256').update(bytes).digest('hex').slice(0, 32)}/${basename}`;
}

async function keep(folder: string, basename: string, bytes: Uint8Array): Promise<string> {
  const name = nameFor(basename, bytes);
  const file = path.join(folder, name);
  await makeFolder(path.dirname(file));
  if (!existsSync(file)) await writeDurably(file, [bytes]);
  return name;
}
