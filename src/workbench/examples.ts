import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { relativePath } from '../catalog/paths.js';
import { SETTINGS_FILE } from '../catalog/settings.js';
import { filesUnder, readText } from '../catalog/sources.js';
import { addAliases, aliasesIn } from './aliases.js';
import type { CopiedExample, Example, Language } from './api.js';
import { WorkbenchError } from './errors.js';
import { attempt, type ProjectFiles } from './files.js';
import { isApp, languageOf } from './languages.js';

const EXAMPLES = fileURLToPath(new URL('../../examples/', import.meta.url));
/** What running an example in place leaves behind. */
const LEFTOVERS = /^\.|^(node_modules|plugins|warehouse)$/;

const languageAt = (file: string): Language => languageOf(file, () => readText(file));
const canPreview = (language: Language): boolean => isApp(language) || language === 'pipeline';
const isProgram = (language: Language): boolean => canPreview(language) || language === 'sql';
const readmeOf = (name: string): string => attempt(() => readText(path.join(EXAMPLES, name, 'README.md'))) ?? '';

/** Those that have an app or a pipeline. */
export function listExamples(): Example[] {
  return readdirSync(EXAMPLES).flatMap((name) => {
    const languages = [...new Set(filesUnder(path.join(EXAMPLES, name), LEFTOVERS).map(languageAt))].filter(isProgram);
    const [heading = name, paragraph = ''] = readmeOf(name).split(/\n\s*\n/);
    const description = paragraph
      .replace(/\s+/g, ' ')
      .replace(/\[([^\]]*)\]\([^)]*\)|`/g, '$1')
      .replace(/(?<=\.) [^.]*:$/, '');
    return languages.some(canPreview) ? { name, title: heading.replace(/^#\s*/, ''), description, languages } : [];
  });
}

/**
 * An example's functions and aliases join the project's, and its other files get a folder of their own. Paths in an app
 * start at the project, so they are rewritten. A file that the project has already is left as it is.
 */
export function copyExample(files: ProjectFiles, name: string): Omit<CopiedExample, 'steps'> {
  if (!listExamples().some((example) => example.name === name))
    throw new WorkbenchError(`There is no example "${name}"`, 'not-found');
  const sources = [...filesUnder(path.join(EXAMPLES, name), LEFTOVERS), ...borrowedBy(name)];
  const settings = sources.filter((source) => path.basename(source) === SETTINGS_FILE);
  const targets = new Map(
    sources.filter((each) => !settings.includes(each)).map((each) => [each, targetOf(each, name)]),
  );
  const neighbours = [...targets.values()].filter((target) => target.startsWith(`${name}/`));

  for (const [source, target] of targets) {
    if (files.has(target)) continue;
    files.write(target, isProgram(languageAt(source)) ? relocated(readText(source), neighbours) : readFileSync(source));
  }
  const hasNewAliases = settings.map((source) => addAliases(files, aliasesIn(readText(source)))).includes(true);
  const [, open = ''] = [...targets].findLast(([source]) => canPreview(languageAt(source))) ?? [];
  return { files: [...targets.values(), ...(hasNewAliases ? [SETTINGS_FILE] : [])], open };
}

/** The files of other examples that its README's commands name. */
function borrowedBy(name: string): string[] {
  return [...readmeOf(name).matchAll(/ --(functions|input) \.\.\/(\S+)/g)].flatMap(([, flag, other = '']) => {
    const location = path.join(EXAMPLES, other);
    return flag === 'input' ? location : filesUnder(location, LEFTOVERS);
  });
}

function targetOf(source: string, name: string): string {
  const within = relativePath(EXAMPLES, source);
  const shared = /\/((?:functions|resources)\/.*)/.exec(within)?.[1];
  return shared ?? `${name}/${/\/(test\/.*)/.exec(within)?.[1] ?? path.basename(source)}`;
}

function relocated(text: string, neighbours: readonly string[]): string {
  return text.replace(
    /(?<![\w./-])[\w-]+(\.\w+)+/g,
    (word) => neighbours.find((file) => path.posix.basename(file) === word) ?? word,
  );
}
