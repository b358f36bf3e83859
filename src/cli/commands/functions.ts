import { describeEntry, type FunctionInfo } from '../../catalog/describe.js';
import { loadProject, type ProjectOptions } from '../../catalog/project.js';
import { printable } from '../../plan/code-frame.js';
import { didYouMean } from '../../plan/suggest.js';
import { describeValue, toJson } from '../../sdk/index.js';
import { STDOUT, writeFully } from '../terminal/descriptors.js';
import { printMessage } from '../terminal/messages.js';
import { styled } from '../terminal/text.js';

export async function listFunctions(
  word: string | undefined,
  flags: ProjectOptions & { readonly json?: boolean },
): Promise<void> {
  const { catalog, notices } = await loadProject(process.cwd(), flags);
  for (const notice of notices) printMessage(notice);
  const all = catalog.entries().map(describeEntry);
  // The user's own come last, where a terminal leaves them in sight.
  const found = all.filter((info) => matches(info, word ?? '')).sort((a, b) => Number(isOwn(a)) - Number(isOwn(b)));

  if (flags.json) writeFully(STDOUT, `[${found.map((info) => `\n${toJson(info)}`).join(',')}\n]\n`);
  else if (found.length > 0) writeFully(STDOUT, found.map(formatFunction).join('\n'));
  else {
    const hint = didYouMean(word ?? '', new Set(all.flatMap(({ name }) => [name, ...name.split(':')])));
    printMessage(`No function matches "${word}".${hint ? ` ${hint}` : ''}`);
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

function formatExample(name: string, example: FunctionInfo['examples'][number]): string {
  const call = (args: readonly unknown[]) => `(${args.map(describeValue).join(', ')})`;
  if ('file' in example) return `${describeValue(example.file)} ↔ ${example.rows.map(call).join(' ') || 'no rows'}`;
  if ('input' in example) return `${describeValue(example.input)} → ${describeValue(example.output)}`;
  const given = 'rows' in example ? ` over ${example.rows.map(call).join(' ') || 'no rows'}` : call(example.args);
  return `${name}${given} → ${describeValue(example.result)}`;
}

function whence({ origin, aliasOf, parameter }: FunctionInfo): string {
  const home =
    origin.kind === 'module' ? `from ${origin.file}${origin.bundle ? ` in ${origin.bundle}` : ''}` : origin.kind;
  const alias = aliasOf === undefined ? '' : `alias of ${aliasOf}, `;
  return `${alias}${parameter === undefined ? '' : `parameter ${describeValue(parameter)}, `}${home}`;
}
