import type { Catalog } from '../../../catalog/catalog.js';
import { didYouMean, guessOrList } from '../../../catalog/suggest.js';
import { copyValue, FIELD_TYPES, type Value } from '../../../library/el/record/index.js';
import type { OwnState, Scope } from '../../../library/el/scope.js';
import type { Expr } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import type { Name } from '../../shared/token.js';
import { apply, COLUMNS, constant } from './nodes.js';

export interface PlanOptions {
  /** As `elCatalog` gives it. */
  readonly catalog: Catalog;
  readonly params: Readonly<Record<string, unknown>>;
  readonly variables: readonly string[];
  readonly reads: 'nothing' | 'record' | 'field';
  readonly own: OwnState;
  now(): number;
}

/** What planning one text knows, and what it finds that the text needs. */
export interface Environment extends PlanOptions {
  readonly uses: { readonly calls: Set<string>; time: boolean; input: boolean };
}

const CONSTANTS = new Map<string, Value>([
  ['NULL', null],
  ...FIELD_TYPES.filter((type) => type !== 'ZONED_DATETIME' && type !== 'FILE_REF').map(
    (type) => [type, type] as const,
  ),
  ['NUMBER', 'INTEGER'],
  ...Object.entries({ SECONDS: 1, MINUTES: 60, HOURS: 3600, KB: 1e3, MB: 1e6, GB: 1e9 }),
]);

export function isValueName({ params, variables }: Environment, name: string): boolean {
  return CONSTANTS.has(name) || variables.includes(name) || Object.hasOwn(params, name);
}

export function planName(env: Environment, { text, span }: Name): Expr {
  const builtIn = CONSTANTS.get(text);
  if (builtIn !== undefined) return constant(builtIn);
  const index = env.variables.indexOf(text);
  if (index >= 0) {
    env.uses.input = true;
    return apply((scope: Scope) => scope.variables?.[index] ?? null, [COLUMNS.scope], 'any', { name: text, span });
  }
  if (Object.hasOwn(env.params, text)) return constant(copyValue((env.params[text] ?? null) as Value));
  const declared = [...env.variables, ...Object.keys(env.params)];
  const hint =
    didYouMean(text, [...declared, 'true', 'false', ...CONSTANTS.keys()]) ??
    (env.reads === 'nothing'
      ? guessOrList(text, declared, 'The parameters are')
      : `A field is read with record:value('/${text}'), and text goes in quotes.`);
  return refuse('unknown-name', `There is no parameter or constant "${text}"`, span, hint);
}
