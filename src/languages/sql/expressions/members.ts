import { guessOrList, withArticle } from '../../../catalog/suggest.js';
import type { Span } from '../../../plan/diagnostic.js';
import { column, literal } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import { isDynamic, isIntegral, structureOf } from '../../../sdk/index.js';
import type { Name } from '../../shared/token.js';
import { matchName } from '../names.js';
import { callBuiltIn } from './built-ins.js';
import { cast, commonType, constantText, isTextLiteral } from './conversions.js';
import type { Typed, Value } from './scope.js';

export function bindField(owner: Value, { text, span }: Name): Value {
  const structure = structureOf(owner.value.type);
  if (structure.kind !== 'struct') {
    if (structure.kind !== 'map' && !isDynamic(structure.kind)) {
      refuse('type-mismatch', `There is no field "${text}" in ${withArticle(owner.value.type)}`, span);
    }
    return bindSubscript({ ...owner, span }, { value: literal(text, 'string'), span }, span);
  }
  const names = structure.fields.map(({ name }) => name);
  const [name] = matchName(text, names, (each) => each);
  if (name === undefined)
    refuse('unknown-field', `The struct has no field "${text}"`, span, guessOrList(text, names, 'Its fields are'));
  return { value: callBuiltIn('sql:field', [owner.value, literal(name, 'string')], span) };
}

export function bindSubscript(owner: Typed, index: Typed, span: Span): Value {
  const call = (name: string, args: readonly Value[]) => ({
    value: callBuiltIn(
      name,
      args.map(({ value }) => value),
      span,
    ),
  });
  const { kind } = structureOf(owner.value.type);
  if (kind === 'map') return call('element_at', matchMember(owner, index));
  if (isDynamic(kind)) return call('sql:field', [owner, index]);
  if (kind === 'struct' && isTextLiteral(index))
    return bindField(owner, { text: constantText(index), span: index.span });
  if (kind !== 'array') {
    const hint = kind === 'string' ? 'For a part of a text, use substr.' : undefined;
    refuse(
      'type-mismatch',
      `A subscript needs an array or a map, not ${withArticle(owner.value.type)}`,
      owner.span,
      hint,
    );
  }
  if (!isIntegral(index.value.type) && !isDynamic(index.value.type)) {
    refuse('type-mismatch', `An array's index is a whole number, not ${withArticle(index.value.type)}`, index.span);
  }
  return call('sql:at', [owner, cast(index, { type: 'long' })]);
}

/** A collection and a value that is sought among its elements or keys, with one type for both. */
export function matchMember(collection: Typed, member: Typed): [Typed, Typed] {
  const structure = structureOf(collection.value.type);
  if (structure.kind !== 'array' && structure.kind !== 'map') return [collection, member];
  const held = structure.kind === 'array' ? structure.element : structure.key;
  if (isIntegral(held) && isIntegral(member.value.type)) return [collection, member];
  const type = commonType([{ value: column(0, held), span: collection.span }, member], 'A search');
  const whole = structure.kind === 'array' ? (`array<${type}>` as const) : (`map<${type},${structure.value}>` as const);
  return [cast(collection, { type: whole }), cast(member, { type })];
}
