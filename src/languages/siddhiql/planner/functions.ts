import type { Entry } from '../../../catalog/catalog.js';
import { didYouMean, guessOrList } from '../../../catalog/suggest.js';
import { Refusal, refuse } from '../../../plan/problems.js';
import type { DefinitionOf, FunctionDefinition } from '../../../sdk/index.js';
import type { Name } from '../syntax/tree.js';
import type { Environment } from './environment.js';

type CalledKind = FunctionDefinition['kind'];

const IN_EXPRESSION = (name: string): string => `Call it in an expression, as in: select ${name}(…) as result.`;
const AFTER_STREAM = (name: string): string => `Call it after a stream, as in: from Stream#${name}(…).`;

const KINDS: Readonly<Record<CalledKind, { readonly noun: string; usage(name: string): string }>> = {
  scalar: { noun: 'a scalar function', usage: IN_EXPRESSION },
  aggregate: { noun: 'an aggregate', usage: IN_EXPRESSION },
  table: { noun: 'a stream function', usage: AFTER_STREAM },
  streamProcessor: { noun: 'a stream processor', usage: AFTER_STREAM },
  window: { noun: 'a window', usage: (name) => `Write it after a stream, as in: from Stream#window.${name}(…).` },
};

/** The overloads of a name; there is at least one. */
export function findFunction<K extends CalledKind>(
  { catalog, broken }: Environment,
  kinds: readonly K[],
  { text, span }: Name,
): Entry<DefinitionOf<K>>[] {
  const entries = catalog.find(kinds, text);
  if (entries.length > 0) return entries;
  if (broken.has(text)) throw new Refusal([]);

  const [other] = catalog.find(Object.keys(KINDS) as CalledKind[], text);
  if (other) {
    const { noun, usage } = KINDS[other.definition.kind];
    refuse('wrong-kind', `${text} is ${noun}, which cannot be called here`, span, usage(text));
  }
  const known = catalog.names(kinds);
  if (kinds[0] === 'window') {
    refuse('unknown-window', `There is no window "${text}"`, span, guessOrList(text, known, 'The windows are'));
  }
  const inNamespace = known.find((name) => name.split(':').at(-1) === text.split(':').at(-1));
  const hint =
    (inNamespace ? `Did you mean "${inNamespace}"?` : didYouMean(text, known)) ??
    'Functions of your own come from the exports of files in functions/, the "functions" option or "define function".';
  refuse('unknown-function', `There is no function "${text}"`, span, hint);
}
