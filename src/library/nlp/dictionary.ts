import { ArgumentError, messageOf } from '../../sdk/index.js';
import { namedText } from '../shared/named-file.js';

/** A word, or any other visible character. Scripts that are written without spaces go by character. */
const PIECE = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}_])+|\S/gu;

interface Branch {
  next?: Map<string, Branch>;
  entry?: string;
}

async function entriesOf(path: string, type: string): Promise<string[]> {
  const parser = new (await import('saxes')).SaxesParser();
  const xml = namedText('path', path);
  const entries: string[] = [];
  const types = new Set<string>();
  const open: string[] = [];
  let current = '';
  let entry = '';
  parser.on('opentag', ({ name, attributes }) => {
    const wanted = ['dictionary', 'entity', 'entry'][open.length];
    if (name !== wanted) parser.fail(`expected ${wanted ? `<${wanted}>` : 'text'}, found <${name}>`);
    if (name === 'entity') current = String(attributes.id).toUpperCase();
    open.push(name);
    entry = '';
  });
  const gather = (text: string): void => {
    entry += text;
  };
  parser.on('text', gather);
  parser.on('cdata', gather);
  parser.on('closetag', () => {
    const name = open.pop();
    if (name === 'entity') types.add(current);
    if (name === 'entry' && current === type) entries.push(entry.trim());
  });
  try {
    parser.write(xml).close();
  } catch (error) {
    throw new ArgumentError('path', `is not a dictionary: ${path}:${messageOf(error)}`);
  }
  if (types.has(type)) return entries;
  throw new ArgumentError('type', `${type} is not in ${path}, which has ${[...types].join(', ') || 'no entities'}`);
}

/** Gives a function that finds the entries of a type in a text: whole words, from the left, the longest first. */
export async function loadDictionary(path: string, type: string): Promise<(text: string) => string[]> {
  const root: Branch = {};
  for (const entry of await entriesOf(path, type)) {
    let branch = root;
    for (const piece of entry.normalize().match(PIECE) ?? []) {
      branch.next ??= new Map();
      const child = branch.next.get(piece) ?? {};
      branch.next.set(piece, child);
      branch = child;
    }
    branch.entry = entry;
  }
  return (text) => {
    const pieces = text.normalize().match(PIECE) ?? [];
    const found: string[] = [];
    for (let start = 0; start < pieces.length; start++) {
      let longest: string | undefined;
      let branch: Branch | undefined = root;
      for (let at = start; branch && at < pieces.length; at++) {
        branch = branch.next?.get(pieces[at] ?? '');
        if (branch?.entry) [longest, start] = [branch.entry, at];
      }
      if (longest) found.push(longest);
    }
    return found;
  };
}
