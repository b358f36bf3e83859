import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { Entry } from '../catalog/catalog.js';
import { isDependency, relativePath } from '../catalog/paths.js';
import type { Project } from '../catalog/project.js';
import { guarded } from './guarded.js';
import { checkDefinition } from './kinds/index.js';
import type { Report } from './report.js';

const APP_TEST = /\.test\.ya?ml$/;

/** A folder and those under it, less the hidden ones, packages and links. */
export function foldersUnder(folder: string): string[] {
  const inner = readdirSync(folder, { withFileTypes: true })
    .filter((each) => each.isDirectory() && !/^\.|^node_modules$/.test(each.name))
    .map(({ name }) => path.join(folder, name));
  return [folder, ...inner.sort().flatMap(foldersUnder)];
}

/** A name for a package's export is not the project's to test, and made-up arguments could do harm there. */
function isOwn({ origin, aliasOf, parameter }: Entry, folder: string): boolean {
  if (origin.kind !== 'module' || origin.bundle !== undefined || isDependency(origin.file)) return false;
  // An alias is worth its own test only if its parameter changes what the function does.
  const isNew = aliasOf === undefined || parameter !== undefined;
  return isNew && path.extname(origin.file) !== '' && existsSync(path.resolve(folder, origin.file));
}

/** Tests a project's own functions, and then its apps. Given words, it keeps to those with one in their name or file. */
export async function* checkProject(
  folder: string,
  project: Project,
  words: readonly string[] = [],
): AsyncGenerator<Report> {
  const isChosen = (...texts: string[]): boolean =>
    words.length === 0 ||
    words.some((word) => texts.some((text) => text.toLowerCase().includes(word.replace(/^\.\//, '').toLowerCase())));

  const entries = new Map(project.entries.map((entry) => [guarded(entry), isOwn(entry, folder)]));
  const catalog = project.catalog.with(entries.keys());
  for (const [entry, own] of entries) {
    const file = entry.origin.kind === 'module' ? entry.origin.file : '';
    if (own && isChosen(entry.name, file)) yield await checkDefinition({ entry, catalog });
  }
  const files = foldersUnder(folder).flatMap((each) => readdirSync(each).map((name) => path.join(each, name)));
  for (const file of files.filter((each) => APP_TEST.test(each) && isChosen(relativePath(folder, each)))) {
    const { checkAppFile } = await import('./app/file.js');
    yield await checkAppFile(file, catalog);
  }
}
