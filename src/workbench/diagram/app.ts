import { keyOf } from '../../languages/shared/cursor.js';
import type { AppPlan } from '../../plan/app.js';
import { queriesOf, sourcesOf } from '../../plan/flow.js';
import type { QueryPlan } from '../../plan/query.js';
import { inputsOf, topologyOf } from '../../plan/topology.js';
import { counted } from '../../sdk/counted.js';
import type { Counter, Diagram, DiagramEdge, DiagramNode, Field, Span } from '../api.js';
import { type QueryLanguage, statementsOf } from '../statements.js';

/** What the app's counters and error records call a query. */
export const queryLabel = ({ name }: QueryPlan, index: number): string => name ?? String(index + 1);
export const queryId = (label: string): string => `query:${label}`;

export function idOf(plan: AppPlan, name: string): string {
  return `${kindOf(plan, name)}:${name}`;
}

function kindOf({ tables, windows, aggregations, triggers }: AppPlan, name: string): DiagramNode['kind'] {
  if (tables.has(name)) return 'table';
  if (windows.has(name)) return 'window';
  if (aggregations.has(name)) return 'aggregation';
  return triggers.some((trigger) => trigger.name === name) ? 'trigger' : 'stream';
}

export const plainFields = (fields: readonly Field[]): Field[] => fields.map(({ name, type }) => ({ name, type }));

export function appDiagram(plan: AppPlan, text: string, language: QueryLanguage): Omit<Diagram, 'problems'> {
  const queries = queriesOf(plan);
  const definitions = definitionsIn(text, language);
  const { entries } = topologyOf(plan);
  const edges: DiagramEdge[] = [];
  const link = (from: string, to: string, counter?: Counter): void => {
    if (!edges.some((edge) => edge.from === from && edge.to === to))
      edges.push({ id: `${from}→${to}`, from, to, counter });
  };
  const events = (name: string): Counter => ({ of: 'streams', name, figure: 'count' });

  const named = [plan.streams, plan.windows, plan.tables, plan.aggregations].flatMap((each) => [...each.values()]);
  const nodes = named.map(
    ({ name, fields }): DiagramNode => ({
      id: idOf(plan, name),
      kind: kindOf(plan, name),
      label: name.replace(/@\d+$/, ''),
      summary: summaryOf(plan, name) ?? counted(fields.length, 'field'),
      span: definitions.get(name) ?? queries.find(({ action }) => action.target === name)?.span,
      fields: plainFields(fields),
      isInput: entries.includes(name),
    }),
  );

  for (const { name, input } of plan.aggregations.values())
    link(idOf(plan, input.source), idOf(plan, name), events(input.source));
  queries.forEach((query, index) => {
    const name = queryLabel(query, index);
    const id = queryId(name);
    const fields = query.selection.columns.map((column) => ({ name: column.name, type: column.value.type }));
    nodes.push({
      id,
      kind: 'query',
      label: query.name ?? `query ${name}`,
      summary: describe(query, plan),
      span: query.span,
      fields,
    });
    const heard = sourcesOf(query);
    for (const source of inputsOf(query.input))
      link(idOf(plan, source), id, heard.includes(source) ? events(source) : undefined);
    link(id, idOf(plan, query.action.target), { of: 'queries', name, figure: 'emitted' });
    for (const faults of [query.errorStream, ...heard.map((source) => plan.streams.get(source)?.faultStream)])
      if (faults !== undefined) link(id, idOf(plan, faults));
  });
  [...plan.sources, ...plan.sinks].forEach(({ stream, entry, settings }, index) => {
    const { kind } = entry.definition;
    const id = `${kind}:${index + 1}`;
    nodes.push({ id, kind, label: entry.name, summary: kind, span: settings.span, fields: [] });
    if (kind === 'source') link(id, idOf(plan, stream), events(stream));
    else link(idOf(plan, stream), id, events(stream));
  });
  return { nodes, edges };
}

function summaryOf({ windows, aggregations, triggers }: AppPlan, name: string): string | undefined {
  const at = triggers.find((trigger) => trigger.name === name)?.at;
  if (at)
    return at.kind === 'start' ? 'at the start' : at.kind === 'cron' ? at.schedule : `every ${at.period / 1000} s`;
  return windows.get(name)?.window.call.site.name ?? aggregations.get(name)?.granularities.join(', ');
}

function describe(query: QueryPlan, plan: AppPlan): string {
  const { input, selection, action } = query;
  const steps = input.kind === 'stream' ? [...input.before, ...input.after] : [];
  const parts = [
    plan.body.includes(query) ? [] : 'by key',
    input.kind === 'stream' ? [] : input.kind,
    steps.flatMap((step) => (step.kind === 'process' ? step.call.site.name : step.kind === 'filter' ? 'filter' : [])),
    input.kind === 'stream' && input.window ? `${input.window.call.site.name} window` : [],
    selection.aggregates.map(({ site }) => site.name),
    action.kind === 'insert' ? [] : action.kind,
  ];
  return [...new Set(parts.flat())].join(' · ') || 'select';
}

/** A plan keeps no places for definitions, so they are found among the tokens. */
function definitionsIn(text: string, language: QueryLanguage): Map<string, Span> {
  const spans = new Map<string, Span>();
  for (const { tokens, span } of statementsOf(text, language)) {
    const keys = tokens.map((token) => keyOf(token) ?? '');
    const verb = keys.findIndex((key) => key === 'define' || key === 'create');
    const noun = keys.findIndex((key, at) => at > verb && /^(stream|table|window|trigger|aggregation)$/.test(key));
    const name = verb >= 0 && noun >= 0 ? tokens[noun + 1] : undefined;
    if (name) spans.set(name.text, { start: tokens[verb]?.span.start ?? span.start, end: span.end });
  }
  return spans;
}
