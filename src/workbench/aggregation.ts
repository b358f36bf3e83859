// The aggregation dialog's edit: a new query at the end of an app, or a new stage in a pipeline.
import type { Entry } from '../catalog/catalog.js';
import { guessOrList } from '../catalog/suggest.js';
import { planOf } from '../engine/planning.js';
import { periodIn } from '../languages/siddhiql/syntax/literals.js';
import { freeName } from '../pipeline/wiring.js';
import { CompileError } from '../plan/compile-error.js';
import { queriesOf } from '../plan/flow.js';
import { quoteName as quoteFunction } from '../testing/stream/run.js';
import { addAliases, aliasesIn, savedSettings } from './aliases.js';
import type { AggregationRequest, Edited } from './api.js';
import { queryId, queryLabel } from './diagram/app.js';
import { WorkbenchError } from './errors.js';
import { entriesIn } from './functions/callable.js';
import { isApp, languageOfDraft } from './languages.js';
import { editPipeline } from './pipeline/edit.js';
import { splitLabel } from './pipeline/outline.js';
import { quoteName, statementsOf, withPlaceholders } from './statements.js';
import type { Bench } from './worker/bench.js';

type AppLanguage = 'siddhiql' | 'streamsql';

export async function addAggregation(request: AggregationRequest, bench: Bench): Promise<Edited> {
  const language = languageOfDraft(request);
  const callable = await entriesIn(language === 'streamsql' ? language : 'siddhiql', bench.requireProject().catalog);
  const aggregates = callable.filter(({ definition }) => definition.kind === 'aggregate');
  const overloads = aggregates.filter(({ name }) => name === request.aggregate);
  if (overloads.length === 0) {
    const hint = guessOrList(request.aggregate, [...new Set(aggregates.map(({ name }) => name))], 'There are');
    throw new WorkbenchError(`There is no aggregate "${request.aggregate}". ${hint}`);
  }
  if (isApp(language)) return addQuery(request, language, overloads, bench);
  if (language === 'pipeline') return addStage(request);
  throw new WorkbenchError('An aggregation can be added to an app or a pipeline');
}

function addStage({
  text,
  from,
  aggregate,
  inputs,
  output,
  parameter,
  window,
  groupBy = [],
  into,
}: AggregationRequest): Edited {
  const asPath = (field: string): string => (/^[/[]/.test(field) ? field : `/${field}`);
  const settings = {
    function: aggregate,
    input: inputs.map(asPath),
    output: asPath(output),
    parameter: parameter ?? null,
    window: window ?? null,
    groupBy: groupBy.map(asPath),
  };
  const { stage: after, lane } = splitLabel(from);
  return editPipeline(text, {
    kind: 'add',
    key: 'aggregate',
    settings,
    after,
    ...(lane && { lane }),
    ...(into && { name: into }),
  });
}

async function addQuery(
  request: AggregationRequest,
  language: AppLanguage,
  overloads: readonly Entry[],
  bench: Bench,
): Promise<Edited> {
  const { text, from, aggregate, inputs, output, parameter, window, groupBy = [] } = request;
  const name = parameter ? aliasFor(aggregate, parameter, bench) : aggregate;
  const quote = (field: string): string => quoteName(field, language);
  const words = new Set(text.match(/\w+/g));
  const wanted = output.replace(/\W/g, '').replace(/^[a-z]?/, (first) => first.toUpperCase()) || 'Results';
  const into =
    request.into || freeName(wanted, new Set([...words].map((word) => word.replace('_', '-')))).replace('-', '_');
  const keys = groupBy.map(quote).join(', ');
  const columns = `${keys && `${keys}, `}${quoteFunction(name)}(${inputs.map(quote).join(', ')}) ${language === 'siddhiql' ? 'as' : 'AS'} ${quote(output)}`;
  const lines =
    language === 'siddhiql'
      ? [
          `from ${quote(from)}${window ? `#window.${window}` : ''}`,
          `select ${columns}`,
          keys && `group by ${keys}`,
          `insert into ${quote(into)};`,
        ]
      : [
          `SELECT ${columns}`,
          `FROM ${quote(from)}[${streamSqlWindow(window)}]`,
          keys && `GROUP BY ${keys}`,
          `=> CREATE OUTPUT STREAM ${quote(into)};`,
        ];
  const edited = appended(text, language, lines.filter(Boolean));

  const catalog = parameter
    ? bench.catalog.with(overloads.map((entry) => ({ ...entry, name, parameter })))
    : bench.catalog;
  const plan = await planOf(
    { name: request.path, text: edited },
    { catalog, variables: withPlaceholders(request) },
  ).catch((error) => {
    // Mistakes that the text had before are the editor's to show.
    if (error instanceof CompileError && error.diagnostics.every(({ span }) => span.start < text.trimEnd().length))
      return undefined;
    throw error;
  });
  if (parameter) addAliases(bench.files, { [name]: { for: aggregate, parameter } });
  const label = plan && queriesOf(plan).map(queryLabel).at(-1);
  return { text: edited, node: label && queryId(label) };
}

/** An alias that has this parameter already, or else a free name. */
function aliasFor(aggregate: string, parameter: string, { files, catalog }: Bench): string {
  const aliases = Object.entries(aliasesIn(savedSettings(files)));
  const [known] = aliases.find(([, alias]) => alias.for === aggregate && alias.parameter === parameter) ?? [];
  if (known) return known;
  const base = `${aggregate}_${parameter.replace(/\W+/g, '').slice(0, 20)}`;
  let name = base;
  for (let number = 2; catalog.findAll(name).length > 0; number++) name = `${base}_${number}`;
  return name;
}

function appended(text: string, language: AppLanguage, lines: readonly string[]): string {
  const last = statementsOf(text, language).at(-1);
  const ended = last && !last.isEnded ? `${text.slice(0, last.span.end)};${text.slice(last.span.end)}` : text;
  return [ended.trimEnd(), '', ...lines, ''].join(text.includes('\r\n') ? '\r\n' : '\n');
}

/** The four usual windows in StreamSQL's words. Any other text is taken to be in those words already. */
function streamSqlWindow(window: string | undefined): string {
  if (!window) return 'PREDICATE EMIT ON true CLOSE ON false';
  const [, by, isBatch, size = ''] = /^\s*(length|time)(Batch)?\s*\((.*)\)\s*$/.exec(window) ?? [];
  if (!by) return window;
  const amount = by === 'length' ? size : periodIn({ text: size, span: { start: 0, end: 0 } }) / 1000;
  return `SIZE ${amount} ADVANCE ${isBatch ? amount : 1} ${by === 'length' ? 'TUPLES' : 'TIME'}`;
}
