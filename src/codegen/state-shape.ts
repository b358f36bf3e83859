import { codePrintOf } from '../catalog/code-print.js';
import type { AppPlan } from '../plan/app.js';
import { callsOfExprs } from '../plan/contents.js';
import type { Call, Expr } from '../plan/expression.js';
import { sourcesOf } from '../plan/flow.js';
import { hoistedIn } from '../plan/hoist.js';
import { printOf } from '../plan/print.js';
import type { QueryPlan } from '../plan/query.js';
import { spellFields } from '../plan/spell.js';
import type { Aggregator } from '../runtime/aggregation/aggregators.js';
import { retractionOf } from '../runtime/aggregation/retraction.js';
import {
  type AggregateShape,
  type CodeShape,
  definitionsOf,
  type StateLayout,
  type StateShape,
} from '../runtime/state/state-shape.js';
import type { Accumulator, AggregateContext } from '../sdk/index.js';
import type { Build } from './build.js';

type Print = (part: unknown) => string;

/** The shape of a named window or an aggregation, whose definition has to stay as it is. */
export function shapeOfDefinition(signature: string, layout: StateLayout, build: Build): StateShape {
  const rest = { groupBy: '', scalars: {}, hoisted: [], output: '', atOnce: false };
  return { basis: { 'its definition': signature }, ...codeIn(layout, printOf, build), ...rest };
}

export function shapeOfQuery(query: QueryPlan, partition: string, layout: StateLayout, build: Build): StateShape {
  const { input, selection, rate, events } = query;
  const { plan } = build.environment;
  const hoisted = hoistedIn(input);
  const steps = input.kind === 'stream' ? [...input.before, ...input.after] : [];
  // Such a query holds no rows, so it does not mind where its stream has an attribute, or what others it has.
  const bare = input.kind === 'stream' && !input.window && steps.every((step) => step.kind === 'filter');
  const print: Print = (part) =>
    printOf(part, (index) => {
      const value = input.kind === 'pattern' ? input.captures[index] : hoisted[index - layout.width];
      if (value) return printOf(value);
      return bare && input.fields[index] ? spellFields(input.fields.slice(index, index + 1)) : index;
    });
  const output = print([rate, selection, events]);
  const slides = input.kind === 'stream' && input.window?.shape?.kind === 'slide';
  const basis = {
    'its partition': partition,
    ...inputBasis(query, print),
    'the attributes that it reads': sourcesOf(query)
      .map((source) => namedWindowText(plan, source) ?? (bare ? '' : spellFields(build.fieldsOf(source))))
      .join(),
    'the kind of events that it inserts': slides ? '' : events,
    'what its snapshot output shows': rate?.kind === 'snapshot' ? output : '',
    'what the steps after its window see':
      input.kind === 'stream' && input.after.some((step) => step.kind === 'process') ? printOf(hoisted) : '',
  };
  const evaluated: Expr[] = [
    ...hoisted,
    ...selection.groupBy,
    ...selection.aggregates.flatMap((call) => call.args.map(({ value }) => value)),
    ...(input.kind === 'stream' ? input.after.flatMap((step) => (step.kind === 'filter' ? step.condition : [])) : []),
  ];
  const scalars = callsOfExprs(...evaluated).map(({ call }) => [call.site.name, codePrintOf(call.entry)]);
  return {
    basis,
    ...codeIn(layout, print, build),
    groupBy: print(selection.groupBy),
    scalars: Object.fromEntries(scalars),
    hoisted: hoisted.map((value) => printOf(value)),
    output,
    atOnce: layout.atOnce,
  };
}

const namedWindowText = (plan: AppPlan, source: string): string | undefined => plan.windows.get(source)?.text;

function inputBasis({ input }: QueryPlan, print: Print): Record<string, string> {
  if (input.kind !== 'stream') return { [`its ${input.kind}`]: printOf(input) };
  const before = input.before.filter((step) => step.kind !== 'compute' || !step.hoisted);
  return {
    'the stream that it reads': input.source,
    'its filter or stream function': print([before, input.after]),
    'its window': print(input.window),
  };
}

function codeIn(layout: StateLayout, print: Print, build: Build): Pick<StateShape, 'extensions' | 'aggregates'> {
  return {
    extensions: Object.fromEntries(Array.from(layout.extensions, ([role, { call }]) => [role, codeOf(call)])),
    aggregates: layout.aggregators?.all.map((each) => aggregateShape(each, print, build)) ?? [],
  };
}

function aggregateShape({ call }: Aggregator, print: Print, build: Build): AggregateShape {
  const { callbacks, context } = build.prepared<Accumulator, AggregateContext>(call);
  const shape = {
    ...codeOf(call),
    call: print(call),
    args: print(
      call.args.map(({ parameter, value }) => [parameter.type, parameter.nullable, parameter.passing, value]),
    ),
    retraction: retractionOf(callbacks, context),
  };
  if (call.entry.origin.kind === 'object') definitionsOf.set(shape, call.entry.definition);
  return shape;
}

function codeOf({ site, entry }: Call): CodeShape {
  const { definition } = entry;
  const version = ('callbacks' in definition && definition.callbacks.stateVersion) || 1;
  return { name: site.name, code: codePrintOf(entry), version };
}
