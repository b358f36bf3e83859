import type { Cursor } from '../../shared/cursor.js';
import { acceptPhrase } from '../../sql/syntax/words.js';
import { parseExpression, parseField } from './expressions.js';
import type { From, Reading, Select, StreamExpression, Target } from './tree.js';
import { parseAmount, parseWindowSpec } from './windows.js';
import { acceptAlias, atIdentifier, parseIdentifier, refuseUnsupported, unsupported } from './words.js';

export function parseStreamExpression(cursor: Cursor): StreamExpression {
  const first = cursor.index;
  // A stream may be called Heartbeat, but no name follows a stream's own.
  if (atIdentifier(cursor, 1) || cursor.key(1) === 'on') refuseUnsupported(cursor);
  const operands = cursor.list(() => (cursor.at('select') ? parseSelect(cursor) : parseSource(cursor)), 'union');
  if (operands.length === 1) return parsePipe(cursor, operands[0]);
  return parsePipe(cursor, { kind: 'union', operands, text: cursor.textFrom(first), span: cursor.spanFrom(first) });
}

/** After `=>`, a SELECT with no FROM reads what came before. */
function parsePipe(cursor: Cursor, source: StreamExpression): StreamExpression {
  if (!cursor.at('=>', 'select')) return source;
  cursor.next();
  return cursor.nested(() => parsePipe(cursor, parseSelect(cursor, source)));
}

function parseSource(cursor: Cursor): StreamExpression {
  if (!cursor.accept('(')) return { kind: 'name', ...parseIdentifier(cursor, 'the name of a stream') };
  const inner = cursor.nested(() => parseStreamExpression(cursor));
  cursor.expect(')');
  return inner;
}

function parseSelect(cursor: Cursor, piped?: StreamExpression): Select {
  const first = cursor.index;
  cursor.expect('select');
  if (cursor.at('distinct') && atIdentifier(cursor, 1))
    unsupported('DISTINCT', cursor.peek().span, 'Use a window and GROUP BY.');
  const targets = cursor.list(() => parseTarget(cursor));
  const from: From = piped
    ? { kind: 'one', reading: { source: piped, window: undefined, alias: undefined } }
    : parseFrom(cursor);
  const forEach = cursor.accept('foreach') && parseForEach(cursor);
  const where = cursor.accept('where') && parseExpression(cursor);
  // StreamBase puts HAVING before GROUP BY, and SQL after it.
  const early = cursor.accept('having') && parseExpression(cursor);
  const groupBy = acceptPhrase(cursor, 'group', 'by') ? cursor.list(() => parseField(cursor)) : undefined;
  const having = early ?? (cursor.accept('having') && parseExpression(cursor));
  const orderBy = acceptPhrase(cursor, 'order', 'by')
    ? cursor.list(() => ({ value: parseExpression(cursor), descending: cursor.accept('asc', 'desc') === 'desc' }))
    : undefined;
  const limit = cursor.accept('limit') && parseAmount(cursor);
  const text = (piped ? `${piped.text} => ` : '') + cursor.textFrom(first);
  const span = cursor.spanFrom(first);
  return { kind: 'select', targets, from, forEach, where, having, groupBy, orderBy, limit, text, span };
}

function parseForEach(cursor: Cursor): Select['forEach'] {
  const list = parseExpression(cursor);
  cursor.expect('as');
  return { list, name: parseIdentifier(cursor, 'a name for the element') };
}

function parseTarget(cursor: Cursor): Target {
  const first = cursor.index;
  const qualifier = cursor.key(1) === '.' && cursor.key(2) === '*' ? cursor.name('the name of a stream') : undefined;
  if (qualifier) cursor.next();
  if (!cursor.accept('*')) {
    const value = parseExpression(cursor);
    return { kind: 'value', value, alias: acceptAlias(cursor), span: cursor.spanFrom(first) };
  }
  if (cursor.at('as')) unsupported('Renaming a wildcard', cursor.peek().span, 'Name each field.');
  return { kind: 'star', qualifier, span: cursor.spanFrom(first) };
}

function parseFrom(cursor: Cursor): From {
  cursor.expect('from');
  if (cursor.at('pattern') && (atIdentifier(cursor, 1) || ['(', '!', 'not'].includes(cursor.key(1) ?? '')))
    return parsePattern(cursor);
  const left = parseReading(cursor);
  const outer = acceptPhrase(cursor, 'outer', 'join');
  if (!outer && !cursor.accept(',')) return { kind: 'one', reading: left };
  const right = parseReading(cursor);
  if (cursor.at(',') || cursor.at('outer'))
    unsupported('A join of more than two sources', cursor.peek().span, 'Join two INTO a stream, and join that.');
  return { kind: 'join', left, right, outer };
}

export function parseReading(cursor: Cursor): Reading {
  const source = parseSource(cursor);
  if (!cursor.accept('[')) return { source, window: undefined, alias: acceptAlias(cursor) };
  const window = cursor.key(1) === ']' ? cursor.name('the name of a window') : parseWindowSpec(cursor);
  cursor.expect(']');
  return { source, window, alias: acceptAlias(cursor) };
}

function parsePattern(cursor: Cursor): From {
  cursor.expect('pattern');
  const steps = parseSequence(cursor);
  cursor.expect('within');
  const bracketed = cursor.accept('(');
  const within = parseAmount(cursor);
  if (cursor.at('on')) unsupported('A pattern WITHIN a range of a field', cursor.peek().span, 'Write WITHIN n TIME.');
  cursor.expect('time');
  if (bracketed) cursor.expect(')');
  return { kind: 'pattern', steps, within };
}

function parseSequence(cursor: Cursor): Reading[] {
  const refuseLogic = () => {
    const { text, span } = cursor.peek();
    if (cursor.accept('and', 'or', 'not', '&&', '||', '!'))
      unsupported(`${text.toUpperCase()} in a pattern`, span, "SiddhiQL's patterns have and, or and not.");
  };
  const steps: Reading[] = [];
  do {
    refuseLogic();
    if (cursor.accept('(')) {
      steps.push(...cursor.nested(() => parseSequence(cursor)));
      cursor.expect(')');
    } else {
      steps.push({ source: parseSource(cursor), window: undefined, alias: acceptAlias(cursor) });
    }
    refuseLogic();
  } while (cursor.accept('then', '->'));
  return steps;
}
