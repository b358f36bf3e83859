import { didYouMean } from '../../../catalog/suggest.js';
import { GRANULARITIES, type Granularity, parseGranularity } from '../../../plan/app.js';
import { refuse } from '../../../plan/problems.js';
import { DefinitionError, parseType, SIMPLE_TYPES, type Type } from '../../../sdk/index.js';
import type { Cursor } from '../../shared/cursor.js';
import { parseCall, parseExpression } from './expressions.js';
import { parsePeriod } from './literals.js';
import { parseEventKinds, parseSelection } from './queries.js';
import { parseReading } from './readings.js';
import type { AggregationDefinition, Annotation, Attribute, Definition, FunctionDefinition } from './tree.js';

export const DEFINITION_KINDS = ['stream', 'table', 'window', 'trigger', 'function', 'aggregation'] as const;

type Rest<D extends Definition> = Omit<D, 'kind' | 'name' | 'annotations' | 'text'>;

export function parseDefinition(cursor: Cursor, annotations: readonly Annotation[]): Definition {
  const first = cursor.index;
  cursor.expect('define');
  const kind = cursor.expect(...DEFINITION_KINDS);
  const name = cursor.name(`a name for the ${kind}`);
  if (/^[!#]/.test(name.text)) refuse('syntax', 'A name cannot start with "!" or "#"', name.span);
  const common = { name, annotations };
  switch (kind) {
    case 'stream':
    case 'table':
      return { kind, ...common, attributes: parseAttributes(cursor) };
    case 'window': {
      const attributes = parseAttributes(cursor);
      const call = parseCall(cursor, 'a kind of window, such as length(10)');
      const publishes = cursor.accept('output') ? parseEventKinds(cursor) : 'all';
      return { kind, ...common, attributes, call, publishes, text: cursor.textFrom(first) };
    }
    case 'trigger':
      cursor.expect('at');
      return {
        kind,
        ...common,
        at: cursor.accept('every') ? parsePeriod(cursor) : cursor.string('"every" or a schedule'),
      };
    case 'function':
      return { kind, ...common, ...parseFunction(cursor) };
    case 'aggregation':
      return { kind, ...common, ...parseAggregation(cursor), text: cursor.textFrom(first) };
  }
}

function parseAttributes(cursor: Cursor): Attribute[] {
  cursor.expect('(');
  return cursor.listUntil(')', () => {
    const name = cursor.name('the name of an attribute');
    if (typeNamed(name.text) && cursor.atName() && !typeNamed(cursor.peek().text) && cursor.key(1) !== '<') {
      cursor.fail('a type', `The name comes first: ${cursor.peek().text} ${name.text}.`);
    }
    return { name, type: parseTypeName(cursor) };
  });
}

function parseTypeName(cursor: Cursor): Type {
  const first = cursor.index;
  if (!cursor.atName()) cursor.fail('a type', 'An attribute is a name and a type, as in: price double.');
  const word = cursor.next().text;
  // The SDK knows what may stand between the brackets; here they only have to be balanced.
  const skipBrackets = (): void => {
    while (!cursor.accept('>')) {
      if (cursor.accept('<')) cursor.nested(skipBrackets);
      else if (!cursor.accept(',', ':')) cursor.name('a type or ">"');
    }
  };
  if (cursor.accept('<')) skipBrackets();
  const text = cursor.textFrom(first);
  const type = typeNamed(text);
  if (type) return type;
  const hint =
    didYouMean(word, SIMPLE_TYPES) ??
    `The types are ${SIMPLE_TYPES.join(', ')}, array<T>, map<K,V> and struct<name:T>.`;
  refuse('unknown-type', `"${text.replaceAll(' ', '')}" is not a type`, cursor.spanFrom(first), hint);
}

function typeNamed(text: string): Type | undefined {
  try {
    return parseType(text);
  } catch (error) {
    if (error instanceof DefinitionError) return undefined;
    throw error;
  }
}

function parseFunction(cursor: Cursor): Rest<FunctionDefinition> {
  if (!cursor.accept('['))
    cursor.fail('"["', 'Write: define function f[JavaScript] return int { return data[0] + 1; };');
  const language = cursor.name('"JavaScript"');
  cursor.expect(']');
  cursor.expect('return');
  const returns = parseTypeName(cursor);
  if (cursor.peek().kind !== 'script') cursor.fail('a body in braces');
  const { text, span } = cursor.next();
  return { language, returns, body: { text, span } };
}

function parseAggregation(cursor: Cursor): Rest<AggregationDefinition> {
  cursor.expect('from');
  const input = parseReading(cursor);
  const selection = parseSelection(cursor);
  if (!cursor.accept('aggregate'))
    cursor.fail('"aggregate"', 'An aggregation ends as in: aggregate every sec ... day.');
  const time = cursor.accept('by') && parseExpression(cursor);
  cursor.expect('every');
  return { input, selection, time, granularities: parseGranularities(cursor) };
}

function parseGranularities(cursor: Cursor): Granularity[] {
  const first = cursor.index;
  const unit = (): Granularity => {
    const granularity = parseGranularity(cursor.key() ?? '') ?? cursor.fail('sec, min, hour, day, month or year');
    cursor.accept(cursor.key() ?? '');
    return granularity;
  };
  if (cursor.key(1) !== '...') {
    const listed = cursor.list(unit);
    return GRANULARITIES.filter((granularity) => listed.includes(granularity));
  }
  const finest = unit();
  cursor.expect('...');
  const coarsest = unit();
  const range = GRANULARITIES.slice(GRANULARITIES.indexOf(finest), GRANULARITIES.indexOf(coarsest) + 1);
  if (range.length > 0) return range;
  const hint = `Write: ${coarsest} ... ${finest}.`;
  refuse('invalid-aggregation', 'A range of units goes from the finer to the coarser', cursor.spanFrom(first), hint);
}
