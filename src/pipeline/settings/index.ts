// The kinds of setting. Each takes `${…}`: an `expression` for every record, and the others once, at the start.

import { guessOrList } from '../../catalog/suggest.js';
import type { Results, SettingUse } from '../../engine/expression/settings.js';
import { FieldPath } from '../../library/el/record/index.js';
import { javaRegex } from '../../library/shared/regex/index.js';
import { refuse } from '../../plan/problems.js';
import { describeValue, ValueError } from '../../sdk/index.js';
import type { Compiled } from './reading.js';
import { type JsonSchema, Shape } from './shape.js';
import { isBlank, type WrittenScalar } from './written.js';

export type { Compiled } from './reading.js';
export { group, listOf, orByPath, pairsOf, type ValueOf } from './shape.js';

const TEMPLATE = { type: 'string', pattern: '\\$\\{' };

function scalar(schema: JsonSchema, allowsBlank = false): Shape<WrittenScalar> {
  return new Shape(schema, async (node) => {
    if (node.kind !== 'scalar')
      refuse('invalid-setting', `Expected one value, not a ${node.kind}`, node.span, 'Text with ": " goes in quotes.');
    return isBlank(node) && !allowsBlank ? refuse('invalid-setting', 'A value is missing', node.span) : node;
  });
}

/** Taken as it is written, with no `${…}` worked out. */
export const verbatim = scalar({ type: ['string', 'number', 'boolean'] });
export const literal = scalar({ type: ['string', 'number', 'boolean', 'null'] }, true);

export const text = verbatim.map((node, reading) => reading.once(node));

function parsed<T>(schema: JsonSchema, parse: (value: string, node: WrittenScalar) => T): Shape<T> {
  return scalar({ anyOf: [schema, TEMPLATE] }).map(async (node, reading) => parse(await reading.once(node), node));
}

export function oneOf<const Word extends string>(words: readonly Word[]): Shape<Word> {
  return parsed(
    { enum: words },
    (value, { span }) =>
      words.find((word) => word.toLowerCase() === value.toLowerCase()) ??
      refuse('invalid-setting', `"${value}" is not a choice here`, span, guessOrList(value, words, 'The choices are')),
  );
}

export const flag = parsed({ type: 'boolean' }, (value) => {
  if (/^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
  throw new ValueError(`expected true or false, not ${describeValue(value)}`);
});

function numeric(type: 'integer' | 'number', minimum: number, maximum: number): Shape<number> {
  return parsed({ type, minimum, maximum }, (value) => {
    const number = value.trim() === '' ? Number.NaN : Number(value);
    if (number >= minimum && number <= maximum && (type === 'number' || Number.isInteger(number))) return number;
    const noun = type === 'integer' ? 'a whole number' : 'a number';
    throw new ValueError(`expected ${noun} from ${minimum} to ${maximum}, not ${describeValue(value)}`);
  });
}

export const whole = (least: number, greatest = 2 ** 31 - 1): Shape<number> => numeric('integer', least, greatest);
export const percentage = numeric('number', 0, 100);

export const regex = text.map((source) => javaRegex(source));
export const fieldPath = text.map((path, reading) => {
  reading.fieldNames.notePath(path);
  return FieldPath.parse(path);
});
/** A path at which a stage puts a value. */
export const targetPath = fieldPath.map((path, { fieldNames }) => {
  fieldNames.noteMade(path);
  return path;
});
/** A field path that may hold wildcards and filters. */
export const fieldPattern = verbatim.map((node, reading) => reading.pattern(node, 'rows'));
/** The same for a stage that hides fields, which would let out any that it missed for their spelling. */
export const secretPattern = verbatim.map((node, reading) => reading.pattern(node, 'all'));

/** Whether a record that lacks a field is an error record. */
export const ifMissing = oneOf(['error', 'continue']);

export function expression<As extends keyof Results>(
  as: As,
  reads: SettingUse<As>['reads'] = 'record',
  variables?: readonly string[],
): Shape<Compiled<Results[As]>> {
  return literal.map((node, reading) =>
    reading.compile(as === 'field' ? typedText(node) : node, { as, reads, variables }),
  );
}

/** A bare number, boolean or null keeps its type. Digits that a number would lose, as in `007`, make it text. */
function typedText(node: WrittenScalar): WrittenScalar {
  if (typeof node.value === 'string') return node;
  const isNumeral = /^-?(0|[1-9]\d{0,17})(\.\d+)?$/.test(node.text);
  if (isNumeral) return { ...node, text: `\${${node.text}}`, offset: undefined };
  const isWord = node.value === null || typeof node.value === 'boolean';
  return isWord ? { ...node, text: `\${${node.value}}`, offset: undefined } : node;
}

/** Text around `${…}` would always count as false, so it is refused. */
export function condition(reads: 'record' | 'field' = 'record'): Shape<Compiled<boolean>> {
  return verbatim.map(async (written, reading) => {
    const node = { ...written, text: written.text.trimEnd() };
    const outside = node.text.replace(/\$\{(?:[^'"}]|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")*\}/s, '');
    const compiled = await reading.compile(node, { as: 'bool', reads });
    if (outside === '' ? node.text !== '' : /^(true|false)$/i.test(node.text)) return compiled;
    const hint = "Put all of it in one part, as in ${record:value('/a') > 1 && record:exists('/b')}.";
    return refuse('invalid-condition', 'This is text, which would always be false', node.span, hint);
  });
}
