import type { Catalog } from '../catalog/catalog.js';
import { loadProject } from '../catalog/project.js';
import type { App, CompileOptions } from '../engine/api.js';
import type { Source } from '../plan/diagnostic.js';
import { readText } from './files/source-text.js';
import { keyValues } from './flags.js';
import { logger, printMessage } from './terminal/messages.js';

/** The flags of every command that takes an app. */
export interface AppFlags {
  readonly functions?: readonly string[];
  readonly set?: readonly string[];
}

/** An app's text, and the functions of the project in the current folder. */
export interface AppFile {
  readonly source: Source;
  readonly catalog: Catalog;
  compile(options?: Pick<CompileOptions, 'clock' | 'replace'>): Promise<App>;
}

export async function loadApp(file: string, flags: AppFlags): Promise<AppFile> {
  const text = readText(file);
  const variables = Object.fromEntries(keyValues('--set', flags.set));
  const { catalog, notices } = await loadProject(process.cwd(), { functions: flags.functions ?? [] });
  for (const notice of notices) printMessage(notice);
  return {
    source: { name: file, text },
    catalog,
    compile: async (options) =>
      (await import('../engine/compile.js')).compile(text, { ...options, catalog, file, variables, logger }),
  };
}
