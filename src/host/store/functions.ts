import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { builtIns } from '../../catalog/built-ins.js';
import { openBundle, readPlugins } from '../../catalog/bundle/plugins.js';
import type { Catalog } from '../../catalog/catalog.js';
import { LoadedModules } from '../../catalog/exports.js';
import { link, type Recipe } from '../../catalog/link.js';
import { readProjectParts } from '../../catalog/project.js';
import { folderResources } from '../../catalog/resources.js';
import { runScript, type Script } from '../../catalog/script.js';
import { SETTINGS_FILE } from '../../catalog/settings.js';
import type { Deployment } from '../api.js';
import type { Version } from './entries.js';
import { makeFolder, writeDurably } from './files.js';
import { damaged } from './frames.js';

const FUNCTIONS = 'functions';

interface ProjectCode {
  readonly script: Script | undefined;
  readonly recipe: Recipe;
}

/**
 * Copies a deployment's bundles and its project's compiled code into the host's folder, so that a replay runs the
 * functions that first saw the events, whatever has been edited since.
 */
export async function pinFunctions(folder: string, deployment: Deployment): Promise<[Version, Catalog]> {
  const copy = async (file: string) => keep(folder, path.basename(file), await readFile(file));
  const copyAll = async (files: readonly string[]) => {
    const copies: string[] = [];
    for (const file of files) copies.push(await copy(file));
    return copies;
  };
  const { project } = deployment;
  const bundles = await copyAll(deployment.bundles ?? []);
  const plugins = await copyAll(project ? readPlugins(project).map(({ file }) => path.join(project, file)) : []);
  const outer = installed(folder, [...bundles, ...plugins]);
  const parts = project === undefined ? undefined : await readProjectParts(project, {});
  if (!parts || (parts.sources.length === 0 && !existsSync(path.join(parts.folder, SETTINGS_FILE))))
    return [{ ...deployment, bundles, pinned: { plugins, code: undefined } }, outer];

  const { compileProject } = await import('../../catalog/compiled-project.js');
  const { inPlaceScript } = await import('../../catalog/in-place.js');
  const { script, recipe, library } = await compileProject(parts, outer, inPlaceScript);
  const code = await keep(
    folder,
    'project.json',
    Buffer.from(JSON.stringify({ script, recipe } satisfies ProjectCode)),
  );
  return [{ ...deployment, bundles, pinned: { plugins, code } }, outer.withLibraries([library])];
}

export async function pinnedFunctions(folder: string, version: Version): Promise<Catalog> {
  const { bundles = [], pinned, project = folder } = version;
  for (const name of filesOf(version)) {
    const file = path.join(folder, name);
    if (!existsSync(file)) throw damaged(folder, `${name} is missing`);
    if (nameFor(path.basename(name), await readFile(file)) !== name) throw damaged(file, 'its hash does not match');
  }
  const outer = installed(folder, [...bundles, ...pinned.plugins]);
  if (pinned.code === undefined) return outer;
  const { script, recipe }: ProjectCode = JSON.parse(await readFile(path.join(folder, pinned.code), 'utf8'));
  const namespaces = script ? runScript(script, project) : new Map();
  const modules = new LoadedModules(namespaces, recipe.typed, { resources: folderResources(project) });
  return outer.withLibraries([link(recipe, modules, outer, (_keys, message, hint) => ({ message, hint }))]);
}

/** Deletes the copies that this version does not need. */
export async function dropFunctionsExcept(folder: string, version: Version): Promise<void> {
  const needed = new Set(filesOf(version).map((name) => path.basename(path.dirname(name))));
  const all = path.join(folder, FUNCTIONS);
  for (const hash of existsSync(all) ? await readdir(all) : [])
    if (!needed.has(hash)) await rm(path.join(all, hash), { recursive: true });
}

export function deploymentOf(folder: string, { pinned: _, bundles = [], ...rest }: Version): Deployment {
  return { ...rest, bundles: bundles.map((name) => path.join(folder, name)) };
}

function filesOf({ bundles = [], pinned: { plugins, code } }: Version): string[] {
  return [...bundles, ...plugins, ...(code === undefined ? [] : [code])];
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
