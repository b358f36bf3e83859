import type { Span } from '../../../plan/diagnostic.js';
import type { Cursor } from '../../shared/cursor.js';
import { parseExpression, parseExpressions, parseOperand } from './expressions.js';
import type { Call, Expression, Frame, FrameBound, OrderItem, WindowSpec } from './tree.js';
import { acceptPhrase, atIdentifier, parseIdentifier } from './words.js';

const TRIMS = { both: 'trim', leading: 'ltrim', trailing: 'rtrim' } as const;
const WINDOW_WORDS = ['partition', 'distribute', 'sort', 'rows', 'range', 'groups'];

export function operatorCall(name: string, args: readonly Expression[], span: Span): Call {
  return { kind: 'call', name: { text: name, span }, args, isOperator: true, span };
}

export function atCall(cursor: Cursor): boolean {
  return (atIdentifier(cursor) && cursor.key(1) === '(') || (cursor.atName() && cursor.key(1) === ':');
}

export function parseCall(cursor: Cursor): Call {
  const first = cursor.index;
  const head = cursor.name('the name of a function').text;
  const text = cursor.accept(':') ? `${head}:${cursor.name('the name of a function').text}` : head;
  const name = { text, span: cursor.spanFrom(first) };
  cursor.expect('(');
  const inside = cursor.at(')')
    ? { args: [] }
    : cursor.nested(() => parseWordedArguments(cursor, text.toLowerCase(), name.span) ?? parseArguments(cursor));
  if (!cursor.accept(')')) cursor.fail('"," or ")"');
  return { kind: 'call', name, ...inside, ...parseModifiers(cursor), span: cursor.spanFrom(first) };
}

type Inside = Pick<Call, 'args'> & Partial<Call>;

function parseArguments(cursor: Cursor): Inside {
  if (cursor.accept('*')) return { args: [], star: true };
  const distinct = cursor.accept('distinct', 'all') === 'distinct';
  const args = parseExpressions(cursor);
  const orderBy = acceptPhrase(cursor, 'order', 'by') ? parseOrderItems(cursor) : undefined;
  return { args, distinct, orderBy, ...parseNullTreatment(cursor) };
}

/** The standard functions whose arguments may be set apart by words. */
function parseWordedArguments(cursor: Cursor, name: string, span: Span): Inside | undefined {
  if (name === 'extract' && cursor.key(1) === 'from') {
    const part = cursor.next();
    cursor.expect('from');
    const args: Expression[] = [
      { kind: 'literal', type: 'string', value: part.text, span: part.span },
      parseExpression(cursor),
    ];
    return operatorCall('date_part', args, span);
  }
  if (name === 'trim') return parseTrim(cursor, span);
  if (name === 'position') {
    const part = parseOperand(cursor);
    cursor.expect('in', ',');
    return operatorCall('locate', [part, ...parseExpressions(cursor)], span);
  }
  if (name !== 'substring') return undefined;
  const args = parseExpressions(cursor);
  for (const word of ['from', 'for']) if (cursor.accept(word)) args.push(parseExpression(cursor));
  return { args };
}

function parseTrim(cursor: Cursor, span: Span): Inside {
  const side = [')', ','].includes(cursor.key(1) ?? '') ? undefined : cursor.accept('both', 'leading', 'trailing');
  const args = cursor.at('from') ? [] : parseExpressions(cursor);
  if (cursor.accept('from')) return operatorCall(TRIMS[side ?? 'both'], [parseExpression(cursor), ...args], span);
  return side ? operatorCall(TRIMS[side], args, span) : { args };
}

function parseNullTreatment(cursor: Cursor): Partial<Call> {
  const word = cursor.key(1) === 'nulls' && cursor.accept('ignore', 'respect');
  return word && cursor.expect('nulls') ? { ignoreNulls: word === 'ignore' } : {};
}

function parseModifiers(cursor: Cursor): Partial<Call> {
  // Without OVER after them, the words belong to the call around this one.
  let modifiers = cursor.key(2) === 'over' ? parseNullTreatment(cursor) : {};
  if (cursor.at('within', 'group')) {
    acceptPhrase(cursor, 'within', 'group', '(', 'order', 'by');
    modifiers = { ...modifiers, orderBy: parseOrderItems(cursor) };
    cursor.expect(')');
  }
  if (cursor.at('filter', '(')) {
    acceptPhrase(cursor, 'filter', '(', 'where');
    modifiers = { ...modifiers, filter: parseExpression(cursor) };
    cursor.expect(')');
  }
  if (!cursor.accept('over')) return modifiers;
  if (cursor.at('(')) return { ...modifiers, over: parseWindowSpec(cursor) };
  const base = parseIdentifier(cursor, '"(" or the name of a window');
  return { ...modifiers, over: { base, partitionBy: [], orderBy: [], frame: undefined, span: base.span } };
}

export function parseOrderItems(cursor: Cursor): OrderItem[] {
  return cursor.list(() => ({ value: parseExpression(cursor), ...parseDirection(cursor) }));
}

/** Nulls come last in both directions, unless the query says otherwise. */
export function parseDirection(cursor: Cursor): Omit<OrderItem, 'value'> {
  return {
    descending: cursor.accept('asc', 'desc') === 'desc',
    nullsFirst: cursor.accept('nulls') !== undefined && cursor.expect('first', 'last') === 'first',
  };
}

export function parseWindowSpec(cursor: Cursor): WindowSpec {
  const first = cursor.index;
  cursor.expect('(');
  const isNamed = atIdentifier(cursor) && cursor.key(1) !== 'by' && !WINDOW_WORDS.includes(cursor.key() ?? '');
  const base = isNamed ? cursor.name('the name of a window') : undefined;
  const partitionBy = cursor.accept('partition', 'distribute') && cursor.expect('by') ? parseExpressions(cursor) : [];
  const orderBy = cursor.accept('order', 'sort') && cursor.expect('by') ? parseOrderItems(cursor) : [];
  const frame = parseFrame(cursor);
  cursor.expect(')');
  return { base, partitionBy, orderBy, frame, span: cursor.spanFrom(first) };
}

function parseFrame(cursor: Cursor): Frame | undefined {
  const first = cursor.index;
  const unit = cursor.accept('rows', 'range', 'groups');
  if (!unit) return undefined;
  const between = cursor.accept('between');
  const start = parseFrameBound(cursor);
  const end: FrameBound =
    between && cursor.expect('and') ? parseFrameBound(cursor) : { side: 'current', offset: undefined };
  return { unit, start, end, span: cursor.spanFrom(first) };
}

function parseFrameBound(cursor: Cursor): FrameBound {
  if (acceptPhrase(cursor, 'current', 'row')) return { side: 'current', offset: undefined };
  const offset = cursor.accept('unbounded') ? undefined : parseOperand(cursor);
  return { side: cursor.expect('preceding', 'following'), offset };
}
