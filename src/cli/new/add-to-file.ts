import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { replaceFile } from '../../catalog/replace-file.js';
import { SDK_SPECIFIER } from '../../catalog/script.js';
import type { Kind } from '../../sdk/index.js';
import { CommandError, hasCode, reasonOf } from '../exit.js';
import { KINDS, RESERVED } from './request.js';
import { type Draft, quote, type Template } from './template.js';

const BYTE_ORDER_MARK = '\ufeff';

/** Appends a definition to a file. What is there stays as it is, but for the names that its import of the SDK gains. */
export async function addToFile(file: string, draft: Draft, kind: Kind, template: Template): Promise<void> {
  const { parseSync } = await import('oxc-parser');
  const saved = existsSync(file) ? readExactly(file) : '';
  const mark = saved.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const old = saved.slice(mark.length);
  const withLineEnds = (text: string): string => (old.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);

  const keys = template.keys(draft);
  const needed = [kind, ...(template.imports ?? []), ...(keys.includes('new Decimal(') ? ['Decimal'] : [])];
  const imported = parseSync(file, old)
    .module.staticImports.filter(({ moduleRequest }) => moduleRequest.value === SDK_SPECIFIER)
    .flatMap(({ entries }) => entries.filter(({ importName, isType }) => importName.kind === 'Name' && !isType));
  const missing = needed.filter((name) => !imported.some(({ localName }) => localName.value === name)).join(', ');
  const at = imported.at(-1)?.localName.end;

  let head = old;
  if (missing && at !== undefined) head = `${old.slice(0, at)}, ${missing}${old.slice(at)}`;
  else if (missing) head = withLineEnds(`import { ${missing} } from '${SDK_SPECIFIER}';\n${old ? '\n' : ''}`) + old;
  const fails = (text: string) => parseSync(file, text, { showSemanticErrors: true }).errors[0];
  const clash = fails(head);
  if (clash) throw new CommandError(`cannot add to ${file}, which is left as it is: ${clash.message}`);

  const definition = `${kind}({\n  name: ${quote(draft.name)},\n  description: ${quote(draft.description)},${keys}\n});\n`;
  const withExport = (name: string): string =>
    head + withLineEnds(`${head.endsWith('\n') ? '' : '\n'}\nexport const ${name} = ${definition}`);
  const isFree = (name: string): boolean =>
    !RESERVED.has(name) && !KINDS.includes(name as Kind) && !fails(withExport(name));
  const base = draft.name.replace(/.*:/, '');
  const longer = base + kind.charAt(0).toUpperCase() + kind.slice(1);
  const name = [base, longer, `${longer}2`].find(isFree);
  if (name === undefined) throw new CommandError(`${file} has no room for another export called ${base}`);
  try {
    replaceFile(existsSync(file) ? realpathSync(file) : file, mark + withExport(name));
  } catch (error) {
    throw new CommandError(`cannot write ${file}: ${reasonOf(error)}`);
  }
}

function readExactly(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    const reason = hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA') ? 'it is not UTF-8' : reasonOf(error);
    throw new CommandError(`cannot add to ${file}: ${reason}`);
  }
}
