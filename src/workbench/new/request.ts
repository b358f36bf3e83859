import type { Entry } from '../../catalog/catalog.js';
import { guessOrList } from '../../catalog/suggest.js';
import { type Field, type Kind, messageOf, parseType, splitTypeList, type Type } from '../../sdk/index.js';
import { WorkbenchError } from '../errors.js';
import { TEMPLATES } from './kinds/index.js';
import type { Draft, Param } from './template.js';

/** What the user has asked for, by flags or in the wizard. */
export interface Answers {
  readonly kind: Kind;
  readonly name: string;
  readonly signature?: string;
  readonly description?: string;
}

export const KINDS = Object.keys(TEMPLATES) as Kind[];

/** What other engines call these kinds. */
const SYNONYMS: Readonly<Record<string, Kind>> = {
  function: 'scalar',
  udf: 'scalar',
  udaf: 'aggregate',
  udtf: 'table',
};

/** Words that no variable can have, and those that the templates use themselves. */
export const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof undefined var void while with yield
  ctx row state Date Decimal Map Number String Uint8Array`.split(/\s+/),
);

export function kindNamed(word: string): Kind {
  const plain = word.replace(/[-_]/g, '').toLowerCase();
  const kind = KINDS.find((each) => each.toLowerCase() === plain) ?? new Map(Object.entries(SYNONYMS)).get(plain);
  if (kind) return kind;
  throw new WorkbenchError(`there is no kind "${word}". ${guessOrList(word, KINDS, 'The kinds are')}`);
}

/** The file in `functions/` that holds a name: its namespace, or else the name itself. */
export function baseName(name: string): string {
  return name.replace(/:.*/, '');
}

export function requireFreeName(kind: Kind, name: string, entries: readonly Entry[]): void {
  if (!/^[A-Za-z]\w*(:[A-Za-z_]\w*)?$/.test(name)) {
    throw new WorkbenchError(`a name is letters and digits, such as fee or trade:fee, not "${name}"`);
  }
  // An expression could not tell a scalar from an aggregate, nor a stream step a table function from a processor.
  const family = (each: Kind): Kind => (each === 'aggregate' ? 'scalar' : each === 'streamProcessor' ? 'table' : each);
  const taken = entries.find((entry) => entry.name === name && family(entry.definition.kind) === family(kind));
  if (taken)
    throw new WorkbenchError(
      `${name} exists already${taken.origin.kind === 'module' ? `, in ${taken.origin.file}` : ''}`,
    );
}

export function draftOf({ kind, name, signature, description }: Answers): Draft {
  const rule = TEMPLATES[kind].signature;
  const draft = { name, description: description || 'Say here what it does.' };
  if (!rule) {
    if (signature !== undefined) throw new WorkbenchError(`${kind}s take no signature`);
    return { ...draft, params: [], results: [] };
  }
  const [inputs = '', outputs = '', ...more] = (signature ?? rule.usual).split('->');
  if (more.length > 0) throw new WorkbenchError(`a signature has one arrow, as in '${rule.usual}'`);
  return { ...draft, params: parseInputs(inputs), results: parseOutputs(kind, outputs) };
}

/** Types such as `string, int`, each of which may be named, as in `text: string`. A last `*` takes any more. */
export function parseInputs(text: string): Param[] {
  const items = itemsOf(text, 'value');
  return items.map(({ name, written }, index): Param => {
    if (RESERVED.has(name)) throw new WorkbenchError(`a parameter cannot be called "${name}"`);
    if (written === '*' && index === items.length - 1) return { name, key: `...${name}`, spec: 'any?', type: 'any' };
    const [, bare = '', nullable = ''] = /^(.*?)(\??)$/s.exec(written) ?? [];
    const type = typeNamed(bare);
    return { name, key: name, type, spec: (bare.toLowerCase() === 'bigint' ? 'bigint' : type) + nullable };
  });
}

export function parseOutputs(kind: Kind, text: string): Field[] {
  const { results, usual } = TEMPLATES[kind].signature ?? {};
  const items = itemsOf(text, 'result');
  if (results === 'one' && items.length !== 1) throw new WorkbenchError(`${kind}s have one result, as in '${usual}'`);
  if (results === 'none' && items.length > 0) throw new WorkbenchError(`${kind}s have parameters, but no result`);
  return items.map(({ name, written }) => ({ name, type: typeNamed(written.replace(/\?$/, '')) }));
}

function itemsOf(text: string, usualName: string): { name: string; written: string }[] {
  const parts = text.trim() === '' ? [] : splitTypeList(text);
  const items = parts.map((part, index) => {
    const [, name, written = ''] = /^(?:([\p{L}_][\p{L}\d_]*)\s*:\s*)?(.*)$/su.exec(part) ?? [];
    return { name: name ?? (parts.length > 1 ? `${usualName}${index + 1}` : usualName), written };
  });
  const twice = items.find(({ name }, index) => items.findIndex((item) => item.name === name) < index);
  if (twice) throw new WorkbenchError(`"${twice.name}" is named twice`);
  return items;
}

function typeNamed(text: string): Type {
  try {
    return text === 'number' ? 'double' : parseType(text);
  } catch (error) {
    throw new WorkbenchError(messageOf(error));
  }
}
