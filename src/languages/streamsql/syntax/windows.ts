import { refuse } from '../../../plan/problems.js';
import type { Cursor } from '../../shared/cursor.js';
import { acceptPhrase } from '../../sql/syntax/words.js';
import { parseExpression, parseField } from './expressions.js';
import type { Amount, Dimension, Predicate, WindowSpec } from './tree.js';
import { refuseUnsupported, unsupported } from './words.js';

export function parseAmount(cursor: Cursor): Amount {
  const first = cursor.index;
  const sign = cursor.accept('-') ? -1 : 1;
  const { kind, text } = cursor.peek();
  const value = kind === 'number' ? Number(text.replace(/l$/i, '')) : Number.NaN;
  if (!Number.isFinite(value)) cursor.fail('a number');
  cursor.next();
  return { value: sign * value, span: cursor.spanFrom(first) };
}

export function parseWindowSpec(cursor: Cursor): WindowSpec {
  const first = cursor.index;
  const dimension = parseDimension(cursor);
  let spec: Omit<WindowSpec, 'text' | 'span'> = {
    dimension,
    partial: undefined,
    partitionBy: [],
    offset: undefined,
    timeout: undefined,
  };
  for (const seen = new Set<string>(); ; ) {
    refuseUnsupported(cursor);
    const { span } = cursor.peek();
    const word = cursor.accept('partial', 'partition', 'offset', 'timeout');
    if (!word) return { ...spec, text: cursor.textFrom(first), span: cursor.spanFrom(first) };
    if (seen.has(word)) refuse('syntax', `The window already has ${word.toUpperCase()}`, span);
    seen.add(word);
    if (word === 'partial') {
      spec = { ...spec, partial: cursor.accept('true', 'false') === 'false' ? undefined : span };
    } else if (word === 'partition') {
      cursor.expect('by');
      spec = { ...spec, partitionBy: cursor.list(() => parseField(cursor)) };
    } else {
      spec = { ...spec, [word]: parseAmount(cursor) };
    }
  }
}

function parseDimension(cursor: Cursor): Dimension {
  if (cursor.expect('size', 'predicate') === 'predicate') {
    const open = acceptPredicate(cursor, 'open');
    const early = acceptPredicate(cursor, 'emit');
    const close = acceptPredicate(cursor, 'close') ?? cursor.fail('CLOSE ON');
    return { kind: 'predicate', open, close, emit: early ?? acceptPredicate(cursor, 'emit') };
  }
  const size = parseAmount(cursor);
  if (cursor.at('advance', 'null'))
    unsupported('ADVANCE null', cursor.peek(1).span, 'For a window that never closes, write PREDICATE CLOSE ON false.');
  const advance = cursor.accept('advance') && parseAmount(cursor);
  if (cursor.at('predicate'))
    unsupported('SIZE with PREDICATE', size.span, 'Leave out SIZE and ADVANCE, and close the window ON count() == n.');
  const kind = cursor.expect('tuples', 'time', 'on');
  return kind === 'on' ? { kind: 'field', size, advance, field: parseField(cursor) } : { kind, size, advance };
}

function acceptPredicate(cursor: Cursor, word: string): Predicate | undefined {
  if (!acceptPhrase(cursor, word, 'on')) return undefined;
  const first = cursor.index;
  return { test: parseExpression(cursor), text: cursor.textFrom(first) };
}
