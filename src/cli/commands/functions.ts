import type { Catalog } from '../../catalog/catalog.js';
import { describeEntry, type FunctionInfo, formatExample } from '../../catalog/describe.js';
import { printable } from '../../catalog/marked-line.js';
import { loadProject, type ProjectOptions } from '../../catalog/project.js';
import { didYouMean, listed } from '../../catalog/suggest.js';
import { STDOUT, writeFully } from '../../pipeline/files/descriptors.js';
import { describeValue, toJson } from '../../sdk/index.js';
import {
  entriesIn,
  LISTED_LANGUAGES as LANGUAGES,
  type CallingLanguage as Language,
} from '../../workbench/functions/callable.js';
import { printMessage } from '../terminal/messages.js';
import { printResult } from '../terminal/results.js';
import { styled } from '../terminal/text.js';

async function callableIn(language: Language, catalog: Catalog): Promise<FunctionInfo[]> {
  return (await entriesIn(language, catalog)).map(describeEntry);
}

/** For a word that the chosen language lacks. */
async function pointToOthers(word: string, catalog: Catalog): Promise<void> {
  for (const language of LANGUAGES) {
    const others = (await callableIn(language, catalog)).filter((info) => matches(info, word));
    if (others.length > 0)
      printMessage(`Add --language ${language} for ${listed([...new Set(others.map(({ name }) => name))])}.`);
  }
}

export async function listFunctions(
  word: string | undefined,
  flags: ProjectOptions & { readonly json?: boolean; readonly language: Language },
): Promise<void> {
  const { catalog, notices } = await loadProject(process.cwd(), flags);
  for (const notice of notices) printMessage(notice);
  const all = await callableIn(flags.language, catalog);
  // The user's own come last, where a terminal leaves them in sight.
  const found = all.filter((info) => matches(info, word ?? '')).sort((a, b) => Number(isOwn(a)) - Number(isOwn(b)));

  if (flags.json) printResult(`[${found.map((info) => `\n${toJson(info)}`).join(',')}\n]\n`);
  else if (found.length > 0) writeFully(STDOUT, found.map(formatFunction).join('\n'));
  else {
    const hint = didYouMean(word ?? '', new Set(all.flatMap(({ name }) => [name, ...name.split(':')])));
    printMessage(`No function matches "${word}".${hint ? ` ${hint}` : ''}`);
    await pointToOthers(word ?? '', catalog);
  }
}

function isOwn({ origin, aliasOf }: FunctionInfo): boolean {
  return origin.kind !== 'built-in' || aliasOf !== undefined;
}

function matches(info: FunctionInfo, word: string): boolean {
  const texts = [info.name, info.description, info.kind, whence(info)];
  return texts.some((text) => text.toLowerCase().includes(word.toLowerCase()));
}

function formatFunction(info: FunctionInfo): string {
  const { name, kind, signature, description, examples } = info;
  const details = [description, ...examples.map((example) => formatExample(name, example))].filter(Boolean);
  return [
    styled(STDOUT, 'bold', printable(signature)),
    ...details.map((detail) => `  ${printable(detail)}`),
    `  ${styled(STDOUT, 'dim', printable(`${kind}, ${whence(info)}`))}\n`,
  ].join('\n');
}

function whence({ origin, aliasOf, parameter }: FunctionInfo): string {
  const home =
    origin.kind === 'module' ? `from ${origin.file}${origin.bundle ? ` in ${origin.bundle}` : ''}` : origin.kind;
  const alias = aliasOf === undefined ? '' : `alias of ${aliasOf}, `;
  return `${alias}${parameter === undefined ? '' : `parameter ${describeValue(parameter)}, `}${home}`;
}
