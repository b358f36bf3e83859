import type { Catalog, Entry } from '../../../catalog/catalog.js';
import { isIndirectCall } from '../../../catalog/indirect.js';
import { didYouMean } from '../../../catalog/suggest.js';
import { takesCount } from '../../../plan/overloads.js';
import { refuse } from '../../../plan/problems.js';
import type { Aggregate, Scalar, TableFunction } from '../../../sdk/index.js';
import { directCall } from '../../shared/indirect.js';
import { matchName } from '../names.js';
import type { Call } from '../syntax/tree.js';
import { operatorCatalog } from './built-ins.js';

type Called = Scalar | Aggregate | TableFunction;

export interface Callee {
  /** What the overload that best fits the number of arguments is. */
  readonly kind: Called['kind'];
  readonly entries: readonly Entry<Called>[];
  /** A `calljs` comes back as the direct call that it stands for. */
  readonly syntax: Call;
}

const KINDS = ['scalar', 'aggregate', 'table'] as const;

/** These need OVER, and the executor has them built in. */
export const WINDOW_FUNCTIONS = [
  'row_number',
  'rank',
  'dense_rank',
  'percent_rank',
  'cume_dist',
  'ntile',
  'lag',
  'lead',
  'first_value',
  'last_value',
  'nth_value',
] as const;

/** Letter case is ignored, but an exact match wins. SQL's `stddev` comes before SiddhiQL's `stdDev`, however it is spelt. */
function entriesNamed(catalog: Catalog, text: string): Entry<Called>[] {
  const named = (name: string | undefined) => (name === undefined ? [] : catalog.find(KINDS, name));
  const [users] = matchName(text, catalog.usersNames(KINDS), (name) => name);
  const lower = text.toLowerCase();
  for (const name of text === lower ? [text, users] : [users, lower, text]) {
    const entries = named(name);
    if (entries.length > 0) return entries;
  }
  // Listing the names loads every library, so it comes last.
  return isPartOfLanguage(lower) ? [] : named(matchName(text, catalog.names(KINDS), (name) => name)[0]);
}

/** True for the lower-case names that the planner answers itself, and that no catalog lists. */
export function isPartOfLanguage(name: string): boolean {
  return ['grouping', 'mod', 'decode'].includes(name) || WINDOW_FUNCTIONS.some((each) => each === name);
}

/** Gives nothing if no function has the name. */
export function lookUpCallee(catalog: Catalog, written: Call): Callee | undefined {
  const { text } = written.name;
  const { entries, ...direct } = isIndirectCall(text.toLowerCase())
    ? directCall(catalog, written, written.args)
    : { entries: written.isOperator ? operatorCatalog.find(KINDS, text) : entriesNamed(catalog, text) };
  const syntax = { ...written, ...direct };
  const all: readonly Entry<Called>[] = entries;
  const likeliest = all.find((entry) => takesCount(entry, syntax.args.length)) ?? all[0];
  return likeliest && { kind: likeliest.definition.kind, entries, syntax };
}

export function findCallee(catalog: Catalog, written: Call): Callee {
  const callee = lookUpCallee(catalog, written);
  if (callee) return callee;
  const { text, span } = written.name;
  const lower = text.toLowerCase();
  if (WINDOW_FUNCTIONS.some((name) => name === lower)) {
    refuse('missing-over', `${text} is a window function, and needs OVER`, span, `Write ${text}(…) OVER (ORDER BY …).`);
  }
  const [streaming] = catalog.find(['streamProcessor', 'window'], text);
  if (streaming) {
    const [noun, call] = streaming.definition.kind === 'window' ? ['window', '#window.'] : ['stream processor', '#'];
    const usage = `Call it in a SiddhiQL app, as in: from Stream${call}${text}(…).`;
    refuse('wrong-kind', `${text} is a ${noun} for streams, which SQL cannot call`, span, usage);
  }
  const known = [...catalog.names(KINDS).filter((name) => !name.startsWith('sql:')), ...WINDOW_FUNCTIONS];
  const inNamespace = known.find((name) => name.toLowerCase().split(':').at(-1) === lower.split(':').at(-1));
  const hint =
    (inNamespace ? `Did you mean "${inNamespace}"?` : didYouMean(text, known)) ??
    'SHOW FUNCTIONS lists them. Your own come from the functions/ folder, the "functions" option or CREATE FUNCTION.';
  refuse('unknown-function', `There is no function "${text}"`, span, hint);
}
