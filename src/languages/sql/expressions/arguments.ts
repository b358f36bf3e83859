import type { Entry } from '../../../catalog/catalog.js';
import { isUntypedNull } from '../../../plan/coercion.js';
import {
  type FunctionDefinition,
  isDynamic,
  isIntegral,
  isNumeric,
  isTemporal,
  type Parameter,
  type Type,
} from '../../../sdk/index.js';
import { asTime } from './arithmetic.js';
import { cast, commonOf, unify } from './conversions.js';
import { matchMember } from './members.js';
import type { Typed } from './scope.js';

type Rule = (args: readonly Typed[], name: string) => readonly Typed[];

const asText = (arg: Typed) => cast(arg, { type: 'string' });
const asTexts = (arg: Typed) => cast(arg, { type: arg.value.type.startsWith('array') ? 'array<string>' : 'string' });

function inTurns(args: readonly Typed[], name: string): Typed[] {
  const halves = [0, 1].map((half) =>
    unify(
      args.filter((_, index) => index % 2 === half),
      name,
    ),
  );
  return args.map((arg, index) => halves[index % 2]?.[index >> 1] ?? arg);
}

/** Built-ins whose parameters can be of any type, so long as they agree, or that take the text of any value. */
const RULES: readonly (readonly [names: string, rule: Rule])[] = [
  ['coalesce nvl ifnull nullif greatest least array array_concat array_union array_intersect array_except', unify],
  ['if iif nvl2', (args, name) => [...args.slice(0, 1), ...unify(args.slice(1), name)]],
  ['map', inTurns],
  [
    'array_contains array_position map_contains_key',
    ([a, b, ...rest]) => (a && b ? [...matchMember(a, b), ...rest] : a ? [a] : []),
  ],
  [
    'element_at',
    (args) =>
      args[0]?.value.type.startsWith('map') && args[1] ? [...matchMember(args[0], args[1]), ...args.slice(2)] : args,
  ],
  ['concat sql:concat string_agg listagg group_concat wm_concat', (args) => args.map(asText)],
  ['concat_ws array_join array_to_string', (args) => args.map(asTexts)],
];
const RULE_BY_NAME = new Map(RULES.flatMap(([names, rule]) => names.split(' ').map((name) => [name, rule] as const)));

/** The name of the built-in that an entry is, even under an alias. */
export function builtInName(entry: Entry<FunctionDefinition> | undefined): string {
  return entry?.origin.kind === 'built-in' ? entry.definition.name : '';
}

export function agreeing(name: string, args: readonly Typed[]): readonly Typed[] {
  return RULE_BY_NAME.get(name)?.(args, name) ?? args;
}

/** An argument that does not widen to its parameter, cast where that is what anyone would expect. Such casts are checked. */
export function implicitlyCast(arg: Typed, parameter: Parameter | undefined): Typed {
  if (!parameter || isUntypedNull(arg.value)) return arg;
  const from = arg.value.type;
  const type: Type =
    parameter.type === 'bigint' || parameter.type === 'whole'
      ? 'long'
      : parameter.type === 'number'
        ? 'double'
        : parameter.type;
  if (isDynamic(type) || (parameter.type === 'number' && isNumeric(from) && from !== 'decimal')) return arg;
  if (from === 'string' && type === 'timestamp') return asTime(arg);
  const fits =
    isDynamic(from) ||
    (from === 'string' && isTemporal(type)) ||
    (isIntegral(from) && isIntegral(type)) ||
    (isNumeric(type) && !isIntegral(type) && (arg.loose || from === 'decimal')) ||
    (type.includes('<') && widensOrIsOpen(from, type));
  return fits ? cast(arg, { type }) : arg;
}

/** True if a collection's members widen to those of another, or have no declared type. */
function widensOrIsOpen(from: Type, to: Type): boolean {
  const common = commonOf(from, to);
  return common === to || (common !== undefined && /\b(?:any|object)\b/.test(from));
}
