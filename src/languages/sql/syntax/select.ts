import { refuse } from '../../../plan/problems.js';
import type { Cursor } from '../../shared/cursor.js';
import { parseWindowSpec } from './calls.js';
import { parseExpression } from './expressions.js';
import { parseFrom } from './from.js';
import type { Expression, Select, SelectItem } from './tree.js';
import { acceptBareAlias, acceptPhrase, parseIdentifier, parseNames } from './words.js';

const MAX_GROUPING_SETS = 64;

type Sets = (readonly Expression[])[];

export function parseSelect(cursor: Cursor): Select {
  const first = cursor.index;
  const condition = (word: string) => (cursor.accept(word) ? parseExpression(cursor) : undefined);
  cursor.expect('select');
  return {
    kind: 'select',
    distinct: cursor.accept('distinct', 'all') === 'distinct',
    items: cursor.list(() => parseSelectItem(cursor)),
    from: cursor.accept('from') && parseFrom(cursor),
    where: condition('where'),
    groupBy: acceptPhrase(cursor, 'group', 'by') ? (cursor.accept('all') ?? parseGroupBy(cursor)) : undefined,
    having: condition('having'),
    windows: cursor.accept('window') ? cursor.list(() => parseNamedWindow(cursor)) : [],
    qualify: condition('qualify'),
    span: cursor.spanFrom(first),
  };
}

export function parseSelectItem(cursor: Cursor): SelectItem {
  const first = cursor.index;
  const isQualified = cursor.atName() && cursor.key(1) === '.' && cursor.key(2) === '*';
  const qualifier = isQualified ? cursor.name('the name of a table') : undefined;
  if (qualifier) cursor.expect('.');
  if (cursor.accept('*')) {
    const leavesOut = cursor.key(1) === '(' && cursor.key(2) !== 'select' && cursor.accept('except', 'exclude');
    const except = leavesOut && cursor.expect('(') ? parseNames(cursor) : [];
    return { kind: 'star', qualifier, except, span: cursor.spanFrom(first) };
  }
  const value = parseExpression(cursor);
  const hasAs = cursor.accept('as');
  if (hasAs && cursor.accept('('))
    return { kind: 'value', value, aliases: parseNames(cursor), span: cursor.spanFrom(first) };
  const alias = hasAs ? cursor.name('a name for the column') : acceptBareAlias(cursor);
  return { kind: 'value', value, aliases: alias ? [alias] : [], span: cursor.spanFrom(first) };
}

function parseNamedWindow(cursor: Cursor): Select['windows'][number] {
  const name = parseIdentifier(cursor, 'a name for the window');
  cursor.expect('as');
  return { name, spec: parseWindowSpec(cursor) };
}

function parseGroupBy(cursor: Cursor): Sets {
  const factors = cursor.list(() => parseGroupingElement(cursor));
  const sets = factors.reduce((product, factor) => combine(cursor, product, factor));
  if (!cursor.accept('with')) return sets;
  return expand(
    cursor,
    cursor.expect('rollup', 'cube'),
    sets.flat().map((key) => [key]),
  );
}

function parseGroupingElement(cursor: Cursor): Sets {
  const word = cursor.key(1) === '(' && cursor.accept('rollup', 'cube');
  const isList = !word && cursor.at('grouping', 'sets') && acceptPhrase(cursor, 'grouping', 'sets');
  if (!word && !isList) return [parseKeys(cursor)];
  cursor.expect('(');
  const members = cursor.listUntil(')', () => parseKeys(cursor));
  return word ? expand(cursor, word, members) : members;
}

function parseKeys(cursor: Cursor): readonly Expression[] {
  if (cursor.at('(', ')') && acceptPhrase(cursor, '(', ')')) return [];
  const key = parseExpression(cursor);
  return key.kind === 'row' ? key.operands : [key];
}

function expand(cursor: Cursor, word: 'rollup' | 'cube', members: Sets): Sets {
  if (word === 'cube') return members.reduce<Sets>((product, member) => combine(cursor, product, [member, []]), [[]]);
  requireFewSets(cursor, members.length + 1);
  return [...members.map((_, dropped) => members.slice(0, members.length - dropped).flat()), []];
}

function combine(cursor: Cursor, left: Sets, right: Sets): Sets {
  requireFewSets(cursor, left.length * right.length);
  return left.flatMap((a) => right.map((b) => [...a, ...b]));
}

function requireFewSets(cursor: Cursor, count: number): void {
  if (count > MAX_GROUPING_SETS)
    refuse('limit', `There are more than ${MAX_GROUPING_SETS} grouping sets`, cursor.peek(-1).span);
}
