import type { Catalog } from '../../../catalog/catalog.js';
import { didYouMean, guessOrList, withArticle } from '../../../catalog/suggest.js';
import type { AggregationPlan, AppPlan, NamedWindowPlan, StreamPlan, TablePlan } from '../../../plan/app.js';
import { type Problems, Refusal, refuse } from '../../../plan/problems.js';
import type { Name } from '../syntax/tree.js';

/** Anything that has rows and a name. They all share one set of names. */
export type Declared =
  | { readonly kind: 'stream'; readonly plan: StreamPlan }
  | { readonly kind: 'table'; readonly plan: TablePlan }
  | { readonly kind: 'window'; readonly plan: NamedWindowPlan }
  | { readonly kind: 'aggregation'; readonly plan: AggregationPlan };

/** What a statement can refer to. Planning adds to it, statement by statement. */
export interface Environment {
  readonly catalog: Catalog;
  readonly problems: Problems;
  /** By the name in the plan. */
  readonly declared: Map<string, Declared>;
  /** Names whose definitions were refused. A use of one fails without a further diagnostic. */
  readonly broken: Set<string>;
  /** The target of every `insert` in the app, planned yet or not. */
  readonly targets: ReadonlySet<string>;
  /** The number of the partition that is being planned, from 0. */
  readonly partition: number | undefined;
}

export function environmentOf(app: AppPlan, problems: Problems): Environment {
  const all: Declared[] = [
    ...Array.from(app.streams.values(), (plan) => ({ kind: 'stream', plan }) as const),
    ...Array.from(app.tables.values(), (plan) => ({ kind: 'table', plan }) as const),
    ...Array.from(app.windows.values(), (plan) => ({ kind: 'window', plan }) as const),
    ...Array.from(app.aggregations.values(), (plan) => ({ kind: 'aggregation', plan }) as const),
  ];
  const declared = new Map(all.map((each) => [each.plan.name, each]));
  return { catalog: app.catalog, problems, declared, broken: new Set(), targets: new Set(), partition: undefined };
}

export function declare(env: Environment, declared: Declared): void {
  env.declared.set(declared.plan.name, declared);
}

/** The name that the plan uses, which for an inner stream says which partition it is in. */
export function planName(env: Environment, { text, span }: Name): string {
  if (!text.startsWith('#')) return text;
  if (env.partition !== undefined) return `${text}@${env.partition}`;
  const hint = 'An inner stream exists only inside its partition. Leave out the "#" to use an ordinary stream.';
  refuse('inner-stream', `${text} is used outside a partition`, span, hint);
}

function writtenName(name: string): string {
  return name.startsWith('#') ? name.replace(/@\d+$/, '') : name;
}

/** Such as `Stream Trades`, to start a message with. */
export function titleOf({ kind, plan }: Declared): string {
  return `${kind.charAt(0).toUpperCase()}${kind.slice(1)} ${writtenName(plan.name)}`;
}

export function findDeclared(env: Environment, name: Name): Declared | undefined {
  const found = env.declared.get(planName(env, name));
  if (!found && env.broken.has(name.text)) throw new Refusal([]);
  return found;
}

export function lookUp(env: Environment, name: Name): Declared {
  const found = findDeclared(env, name);
  return (
    found ?? refuse('unknown-stream', `There is no stream or table "${name.text}"`, name.span, whyUnknown(env, name))
  );
}

function whyUnknown(env: Environment, { text }: Name): string {
  if (text.startsWith('!') && env.declared.get(text.slice(1))?.kind === 'stream') {
    return `Put @OnError(action='STREAM') before the definition of ${text.slice(1)}.`;
  }
  if (env.targets.has(text))
    return 'A query can only read what an earlier one inserts. Reorder them, or define the stream.';
  const visible = [...env.declared.keys()].filter(
    (name) => !name.startsWith('#') || name.endsWith(`@${env.partition}`),
  );
  return guessOrList(text, visible.map(writtenName), 'The app has') ?? `Define it first: define stream ${text} (…);`;
}

/** `use` is what needs the table, such as `"update"`. */
export function lookUpTable(env: Environment, name: Name, use: string): TablePlan {
  const found = findDeclared(env, name);
  if (found?.kind === 'table') return found.plan;
  if (found) refuse('not-a-table', `${use} needs a table, but ${name.text} is ${withArticle(found.kind)}`, name.span);
  const tables = [...env.declared.values()].filter(({ kind }) => kind === 'table').map(({ plan }) => plan.name);
  const hint = didYouMean(name.text, tables) ?? `Define it first: define table ${name.text} (…);`;
  refuse('unknown-table', `There is no table "${name.text}"`, name.span, hint);
}

/** A stream or a named window: something that events come from. */
export function lookUpEvents(env: Environment, name: Name): Declared {
  const found = lookUp(env, name);
  if (found.kind === 'stream' || found.kind === 'window') return found;
  const hint = 'Join it with a stream, or read it with an on-demand query.';
  refuse('not-a-stream', `${titleOf(found)} has no events of its own to react to`, name.span, hint);
}

/** Runs the work that defines `name`. If it is refused, later uses of the name are not blamed too. */
export function defining(env: Environment, name: Name, work: () => void): void {
  const done = env.problems.attempt(() => {
    work();
    return true;
  });
  if (!done) env.broken.add(name.text).add(`!${name.text}`);
}

export function requireNewName(env: Environment, name: Name): void {
  const other = env.declared.get(name.text);
  if (other) refuse('duplicate-definition', `${titleOf(other)} is already defined`, name.span, 'Choose another name.');
}
