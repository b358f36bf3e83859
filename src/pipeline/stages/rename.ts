import { childrenOf, FieldPath, type FoundField, PipelineRecord } from '../../library/el/record/index.js';
import { javaRegex } from '../../library/shared/regex/index.js';
import { ValueError } from '../../sdk/index.js';
import { group, ifMissing, oneOf, pairsOf, text } from '../settings/index.js';
import type { Spellings } from '../settings/spellings.js';
import { editor } from '../stage.js';
import { missing, putDeep, removeAll, rootOf, spell } from './fields.js';
import { removerOf } from './remover.js';

type Move = readonly [from: FieldPath, to: FieldPath, remove?: (record: PipelineRecord) => void];
type Finder = (record: PipelineRecord) => readonly Move[];
type IfExists = 'error' | 'continue' | 'replace' | 'number';

/** Records mostly have the same paths, so what a pattern makes of each is remembered, within these bounds. */
const MOST_REMEMBERED = 4096;
const LONGEST_REMEMBERED = 256;

const isRegex = (from: string): boolean => /[(*+?\\]/.test(from);

/** A regular expression with a range of letters, a class or flags of its own has said which case it means. */
const mindsCase = (from: string): boolean => /[a-z]-[a-z].*\]|\\p\{|\(\?[a-z-]+[:)]/i.test(from);

/** Whether a letter stands next to a group or a wildcard, as in `/(.*)Id`, so that a match may end within a word. */
const cutsWords = (from: string): boolean => /\p{L}(?:[(.]|\\w)|[)*+]\p{L}/u.test(from);

const source = text.map((from, reading) => {
  const { fieldNames } = reading;
  if (!isRegex(from)) fieldNames.notePath(from);
  else fieldNames.notePattern((name) => finderFor(from, '/to')(new PipelineRecord(new Map([[name, null]]))).length > 0);
  return { from, spellings: reading.spellingsOf(from) };
});

const target = text.map((to, { fieldNames }) => {
  if (!/[$\\]/.test(to)) fieldNames.noteMade(FieldPath.parse(to));
  return to;
});

export const rename = editor({
  key: 'rename',
  description: 'Renames or moves fields. A source with ( * + ? or \\ is a regular expression over paths.',
  settings: group(
    {
      fields: pairsOf(source, target),
      ifMissing: ifMissing.or('error'),
      ifExists: oneOf(['error', 'continue', 'replace', 'number']).or('error'),
      ifAmbiguous: ifMissing.or('error').about('For a field that several sources match.'),
    },
    'fields',
  ),
  edit({ fields, ifMissing: whenMissing, ifExists, ifAmbiguous }) {
    const finders = fields.map(([{ from, spellings }, to]) => ({
      from,
      find: isRegex(from) && !mindsCase(from) ? anyCaseFinderFor(from, to, spellings) : finderFor(from, to),
    }));
    return (record) => {
      let moves: readonly Move[] = [];
      for (const { from, find } of finders) {
        const found = find(record);
        if (found.length === 0 && whenMissing === 'error') missing(from);
        moves = moves.length === 0 ? found : moves.concat(found);
      }
      if (finders.length > 1 && moves.length > 1) moves = unambiguous(moves, ifAmbiguous);
      const inLists: FieldPath[] = [];
      for (const [from, to, remove] of moves) {
        if (!copyOver(record, from, to, ifExists)) continue;
        if (typeof from.last === 'number') inLists.push(from);
        else if (remove) remove(record);
        else from.remove(record);
      }
      removeAll(record, inLists);
    };
  },
});

/** Finds the columns of a row in other letter case too. */
function anyCaseFinderFor(from: string, to: string, spellings: Spellings): Finder {
  const [findExact, findAny] = [finderFor(from, to), finderFor(from, to, '(?iu)')];
  const fit = cutsWords(from) ? 'letters' : 'words';
  const columnsOf = (moves: readonly Move[]): string[] => moves.map(([{ steps }]) => steps[0] as string);
  return (record) => {
    const exact = findExact(record);
    if (!(record.value instanceof Map)) return exact;
    const any = findAny(record);
    if (any.length === exact.length) return exact;
    const others = spellings.choose(from, [...record.value.keys()], columnsOf(exact), columnsOf(any), () => fit);
    return [...exact, ...any.filter(([{ steps }]) => others.includes(steps[0] as string))];
  };
}

function finderFor(from: string, to: string, flags = ''): Finder {
  if (!isRegex(from)) {
    const path = FieldPath.parse(from);
    const moves: Move[] = [[path, FieldPath.parse(to), removerOf(path)]];
    return (record) => (path.get(record) === undefined ? [] : moves);
  }
  const pattern = javaRegex(
    `${flags}^(?:${from.replace(/(?<!\\)\[(\d+|\*)\]/g, (_, at) => `\\[${at === '*' ? '\\d+' : at}\\]`)})$`,
  );
  const known = new Map<string, Move | null>();
  function moveOf(path: FieldPath): Move | null {
    let move = known.get(path.text);
    if (move !== undefined) return move;
    const spelt = [path.text, quoted(path)].find((each) => pattern.test(each));
    move = spelt === undefined ? null : [path, FieldPath.parse(pattern.replaceFirst(spelt, to))];
    if (known.size === MOST_REMEMBERED) known.clear();
    if (path.text.length <= LONGEST_REMEMBERED) known.set(path.text, move);
    return move;
  }
  function addMoves(parent: FoundField, moves: Move[]): Move[] {
    for (const field of childrenOf(parent)) {
      const move = moveOf(field.path);
      // What a renamed field holds moves with it.
      if (move) moves.push(move);
      else addMoves(field, moves);
    }
    return moves;
  }
  return (record) => addMoves(rootOf(record), []);
}

/** StreamSets puts quotes around any name that is not one word, and patterns written for it expect them. */
function quoted({ steps }: FieldPath): string {
  return steps
    .map((step) => (typeof step === 'number' ? `[${step}]` : /\W/.test(step) ? `/'${step}'` : `/${step}`))
    .join('');
}

function isWithin(inner: FieldPath, outer: FieldPath): boolean {
  return inner.steps.length > outer.steps.length && outer.steps.every((step, index) => step === inner.steps[index]);
}

function unambiguous(moves: readonly Move[], ifAmbiguous: 'error' | 'continue'): Move[] {
  const counts = new Map<string, number>();
  for (const [{ text: path }] of moves) counts.set(path, (counts.get(path) ?? 0) + 1);
  return moves.filter(([from]) => {
    if (counts.get(from.text) === 1) return true;
    if (ifAmbiguous === 'error') throw new ValueError(`several sources match ${spell(from)}`);
    return false;
  });
}

/** True if the field is now at both places, and the old one is to be removed. */
function copyOver(record: PipelineRecord, from: FieldPath, wanted: FieldPath, ifExists: IfExists): boolean {
  const value = from.get(record);
  if (value === undefined || from.text === wanted.text) return false;
  if (isWithin(wanted, from) || isWithin(from, wanted))
    throw new ValueError(`cannot move ${spell(from)} to ${spell(wanted)}, as one holds the other`);
  let to = wanted;
  for (let number = 1; ifExists !== 'replace' && to.get(record) !== undefined; number++) {
    if (ifExists === 'continue') return false;
    if (ifExists === 'error') throw new ValueError(`cannot rename ${spell(from)}: ${spell(to)} exists`);
    to = wanted.parent.child(`${wanted.last}${number}`);
  }
  putDeep(record, to, value);
  record.moveFieldAttributes(from, to);
  return true;
}
