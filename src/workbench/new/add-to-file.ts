import { existsSync, readFileSync } from 'node:fs';
import { parseSync } from 'oxc-parser';
import { hasCode, reasonOf } from '../../catalog/file-errors.js';
import { replaceFile } from '../../catalog/replace-file.js';
import { SDK_SPECIFIER } from '../../catalog/script.js';
import type { Kind } from '../../sdk/index.js';
import { WorkbenchError } from '../errors.js';
import { KINDS, RESERVED } from './request.js';
import { type Draft, quote, type Template } from './template.js';

const BYTE_ORDER_MARK = '\ufeff';

/** Appends a definition to a file. What is there stays as it is, but for the names that its import of the SDK gains. */
export function addToFile(file: string, draft: Draft, kind: Kind, template: Template): void {
  const saved = existsSync(file) ? readExactly(file) : '';
  const mark = saved.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const source = new SourceFile(file, saved.slice(mark.length));

  const keys = template.keys(draft);
  source.import([kind, ...(template.imports ?? []), ...(keys.includes('new Decimal(') ? ['Decimal'] : [])]);
  const heading = `name: ${quote(draft.name)},\n  description: ${quote(draft.description)},`;
  source.append(`export const ${exportName(source, draft, kind)} = ${kind}({\n  ${heading}${keys}\n});`);
  try {
    replaceFile(file, mark + source.text);
  } catch (error) {
    throw new WorkbenchError(`cannot write ${file}: ${reasonOf(error)}`);
  }
}

/** The builders' names stay free, for the definitions that may follow. */
function exportName(source: SourceFile, draft: Draft, kind: Kind): string {
  const base = draft.name.replace(/.*:/, '');
  const longer = base + kind.charAt(0).toUpperCase() + kind.slice(1);
  const isTaken = (name: string): boolean => RESERVED.has(name) || KINDS.includes(name as Kind) || source.has(name);
  let name = isTaken(base) ? longer : base;
  for (let number = 2; isTaken(name); number++) name = longer + number;
  return name;
}

class SourceFile {
  private readonly lineEnd: string;

  constructor(
    private readonly file: string,
    public text: string,
  ) {
    this.lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
    const [error] = this.parse().errors;
    if (error) throw this.refusal(error.message);
  }

  /** Whether a name is in use at the top level, which is when declaring it again is an error. */
  has(name: string): boolean {
    const { errors, module } = this.parse(`\nexport const ${name} = 0;`);
    const imports = module.staticImports.flatMap(({ entries }) => entries);
    return errors.length > 0 || imports.some(({ localName }) => localName.value === name);
  }

  import(names: readonly string[]): void {
    const imported = this.parse()
      .module.staticImports.filter(({ moduleRequest }) => moduleRequest.value === SDK_SPECIFIER)
      .flatMap(({ entries }) => entries.filter(({ importName, isType }) => importName.kind === 'Name' && !isType));
    const missing = names.filter((name) => !imported.some(({ localName }) => localName.value === name));
    if (missing.length === 0) return;
    const clash = missing.find((name) => this.has(name));
    if (clash) throw this.refusal(`it has a "${clash}" of its own`);

    const { text, lineEnd } = this;
    const end = imported.at(-1)?.localName.end;
    this.text =
      end === undefined
        ? `import { ${missing.join(', ')} } from '${SDK_SPECIFIER}';${lineEnd.repeat(text ? 2 : 1)}${text}`
        : `${text.slice(0, end)}, ${missing.join(', ')}${text.slice(end)}`;
  }

  append(code: string): void {
    this.text += `${this.text.endsWith('\n') ? '' : '\n'}\n${code}\n`.replaceAll('\n', this.lineEnd);
  }

  private parse(more = '') {
    return parseSync(this.file, this.text + more, { showSemanticErrors: true });
  }

  private refusal(reason: string): WorkbenchError {
    return new WorkbenchError(`cannot add to ${this.file}, which is left as it is: ${reason}`);
  }
}

function readExactly(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    const reason = hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA') ? 'it is not UTF-8' : reasonOf(error);
    throw new WorkbenchError(`cannot add to ${file}: ${reason}`);
  }
}
