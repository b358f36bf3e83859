import { existsSync } from 'node:fs';
import path from 'node:path';
import { displayPath } from './paths.js';
import type { Problem } from './source-error.js';
import { readText } from './sources.js';

export const SETTINGS_FILE = 'millrace.yaml';

/** A name for a module's export. With `class`, the module is the port of a Java class, and may not exist yet. */
export interface Mapping {
  readonly module?: string | undefined;
  readonly class?: string | undefined;
  readonly export?: string | undefined;
  readonly signature?: string | undefined;
  readonly parameter?: string | undefined;
}

/** Another name for a function, or for a method such as `Math.abs`. */
export interface Alias {
  readonly for: string;
  readonly parameter?: string | undefined;
}

/** A module that `calljs` may reach: all of it, or only these exports, each with a signature if it needs one. */
export interface AllowedModule {
  readonly module: string;
  readonly exports?: Readonly<Record<string, string | null>> | undefined;
}

export interface Settings {
  readonly names: Readonly<Record<string, Mapping>>;
  readonly aliases: Readonly<Record<string, Alias>>;
  readonly allow: readonly AllowedModule[];
}

export const NO_SETTINGS: Settings = { names: {}, aliases: {}, allow: [] };

/** Makes a problem that points at a setting, given the keys that lead to it. */
export type Blame = (keys: readonly PropertyKey[], message: string, hint?: string) => Problem;

export interface SettingsFile {
  readonly settings: Settings;
  readonly blame: Blame;
}

export async function readSettings(folder: string): Promise<SettingsFile> {
  const file = path.join(folder, SETTINGS_FILE);
  if (!existsSync(file)) {
    return { settings: NO_SETTINGS, blame: (_keys, message, hint) => ({ message, hint }) };
  }
  const { parseSettings } = await import('./settings-yaml.js');
  return parseSettings(displayPath(file), readText(file));
}
