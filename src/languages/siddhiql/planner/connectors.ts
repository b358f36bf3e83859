import { didYouMean, listed } from '../../../catalog/suggest.js';
import type { AppPlan, ConnectorPlan, StorePlan, TablePlan } from '../../../plan/app.js';
import { refuse } from '../../../plan/problems.js';
import { type DefinitionOf, messageOf, readOptions } from '../../../sdk/index.js';
import type { Annotation, Statement, StreamDefinition, TableDefinition, Unparsed } from '../syntax/tree.js';
import { findAnnotations, optionOf, settingsOf } from './annotations.js';
import type { Environment } from './environment.js';

/** Streams and tables whose own `@source`, `@sink` or `@store` the caller stands in for. */
export interface Replaced {
  readonly sources?: readonly string[] | true;
  readonly sinks?: readonly string[] | true;
  readonly stores?: readonly string[] | true;
}

const STAND_INS = { source: '--input', sink: '--output' };

const isAmong = (name: string, names: readonly string[] | true = []): boolean => names === true || names.includes(name);

function storesOf(annotations: readonly Annotation[]): Annotation[] {
  const older = findAnnotations(annotations, 'from').filter((each) => optionOf(each, 'eventtable'));
  return [...findAnnotations(annotations, 'store'), ...older];
}

export function namesReplaced(statements: readonly Statement[], replaced: Replaced): AppPlan['replaced'] {
  const names = (key: keyof Replaced, find: (annotations: readonly Annotation[]) => readonly Annotation[]): string[] =>
    statements
      .flatMap((each) => ('name' in each && find(each.annotations).length > 0 ? each.name.text : []))
      .filter((name) => isAmong(name, replaced[key]));
  return {
    sources: names('sources', (annotations) => findAnnotations(annotations, 'source')),
    sinks: names('sinks', (annotations) => findAnnotations(annotations, 'sink')),
    stores: names('stores', storesOf),
  };
}

export function planConnectors<K extends 'source' | 'sink'>(
  env: Environment,
  kind: K,
  streams: readonly StreamDefinition[],
  replaced: readonly string[] | true | undefined,
): ConnectorPlan<DefinitionOf<K>>[] {
  const plan = (annotation: Annotation, stream: string): ConnectorPlan<DefinitionOf<K>> => {
    const types = env.catalog.names([kind]);
    const choices = types.length > 0 ? `The types are ${listed(types)}. ` : '';
    const type = optionOf(annotation, 'type');
    if (!type) refuse('invalid-annotation', `@${annotation.name} needs type='…'`, annotation.span, choices.trim());
    const name = types.find((each) => each.toLowerCase() === type.text.toLowerCase()) ?? '';
    const [entry] = env.catalog.find([kind], name);
    if (entry) return { stream, entry, settings: settingsOf(annotation) };
    const hint =
      didYouMean(type.text, types) ?? `${choices}To use a file instead, pass ${STAND_INS[kind]} ${stream}=FILE.`;
    refuse(`unknown-${kind}`, `There is no ${kind} of type '${type.text}'`, type.span, hint);
  };
  return streams
    .filter(({ name }) => !isAmong(name.text, replaced))
    .flatMap(({ name, annotations }) =>
      findAnnotations(annotations, kind).flatMap((each) => env.problems.attempt(() => plan(each, name.text)) ?? []),
    );
}

/** Other unknown annotations are ignored, but to ignore one of these would lose data without a word. */
export function checkConnections(statement: Exclude<Statement, Unparsed>, replaced: Replaced): void {
  const [transport] = statement.kind === 'stream' ? [] : findAnnotations(statement.annotations, 'source', 'sink');
  if (transport) {
    const hint = 'Put it directly before "define stream".';
    refuse('invalid-annotation', `@${transport.name} belongs to the definition of a stream`, transport.span, hint);
  }
  const [store] = storesOf(statement.annotations);
  if (!store) return;
  if (statement.kind !== 'table' && statement.kind !== 'aggregation') {
    refuse('invalid-annotation', `@${store.name} belongs to the definition of a table or an aggregation`, store.span);
  }
  const { text } = statement.name;
  if (statement.kind === 'table' || isAmong(text, replaced.stores)) return;
  const hint = `Remove the annotation to keep ${text} in memory.`;
  refuse('unknown-store', 'An aggregation cannot be kept in a store', store.span, hint);
}

export function planStore(
  env: Environment,
  { annotations }: TableDefinition,
  { name, ...layout }: TablePlan,
  replaced: Replaced,
): StorePlan | undefined {
  const [annotation, second] = storesOf(annotations);
  if (!annotation || isAmong(name, replaced.stores)) return undefined;
  if (second) refuse('invalid-annotation', `Table ${name} has two stores`, second.span, 'Keep one of them.');
  const type = optionOf(annotation, 'type', 'eventtable');
  const types = env.catalog.names(['store']);
  const [entry] = env.catalog.find(
    ['store'],
    types.find((each) => each.toLowerCase() === type?.text.toLowerCase()) ?? '',
  );
  if (!entry) {
    const hint = `The types are ${listed(types)}. Remove the annotation to keep ${name} in memory, or pass --table ${name}=FILE to fill it from a file.`;
    refuse('unknown-store', `There is no store of type '${type?.text ?? ''}'`, (type ?? annotation).span, hint);
  }
  const written = annotation.elements.filter(({ value }) => value !== type);
  try {
    const options = readOptions(
      entry.definition.options,
      written.map(({ key = '', value }) => [key, value.text]),
    );
    entry.definition.callbacks.check?.({ ...layout, table: name, options });
    return { entry, options, span: annotation.span };
  } catch (error) {
    refuse('connector', `The ${entry.name} store of ${name}: ${messageOf(error)}`, annotation.span);
  }
}
