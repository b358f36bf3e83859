import { type Alias, SETTINGS_FILE } from '../catalog/settings.js';
import { parseSettings } from '../catalog/settings-yaml.js';
import type { ProjectFiles } from './files.js';
import { YamlText } from './yaml/text.js';

export function aliasesIn(text: string): Readonly<Record<string, Alias>> {
  return parseSettings(SETTINGS_FILE, text).settings.aliases;
}

export function savedSettings(files: ProjectFiles): string {
  return files.has(SETTINGS_FILE) ? files.read(SETTINGS_FILE).text : '';
}

/** Adds to the project's settings those of the aliases that it lacks. False if it lacks none. */
export function addAliases(files: ProjectFiles, aliases: Readonly<Record<string, Alias>>): boolean {
  const settings = new YamlText(savedSettings(files));
  const known = aliasesIn(settings.text);
  const added = Object.entries(aliases).filter(([name]) => !Object.hasOwn(known, name));
  for (const [name, alias] of added)
    settings.set(['aliases', name], alias.parameter === undefined ? alias.for : new Map(Object.entries(alias)));
  if (added.length > 0) files.write(SETTINGS_FILE, settings.text);
  return added.length > 0;
}
