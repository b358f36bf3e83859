import type { Expiry } from '../sdk/index.js';
import type { AppPlan, PartitionPlan } from './app.js';
import { canAggregateAtOnce, expiryOf } from './expiry.js';
import {
  attributesOf,
  type Explained,
  explainJoin,
  explainPattern,
  explainStream,
  explainTableSearch,
  explainTableTests,
  explainWindow,
  indented,
} from './explain-input.js';
import type { AggregateCall } from './expression.js';
import { queriesOf } from './flow.js';
import type { QueryPlan, Selection } from './query.js';
import { spell, spellAll, spellCall, spellFields, storedNames } from './spell.js';

/** What each part of an app does and how, for a person to read. */
export function explainPlan(app: AppPlan): string {
  const numbers = new Map(queriesOf(app).map((query, index) => [query, index + 1]));
  const query = (each: QueryPlan): string[] => [
    `query ${each.name ?? numbers.get(each)}`,
    ...indented(explainQuery(each, app)),
  ];
  const definitions = [
    ...[...app.streams.values()]
      .filter(({ declared }) => declared)
      .map(({ name, fields }) => `stream ${name} ${spellFields(fields)}`),
    ...[...app.tables.values()].map(({ name, fields }) => `table ${name} ${spellFields(fields)}`),
    ...[...app.windows.values()].flatMap(({ name, fields, window }) => [
      `window ${name} ${spellFields(fields)}`,
      ...indented([explainWindow(window, { app, columns: attributesOf(app, name) })]),
    ]),
    ...app.triggers.map(
      ({ name, at }) =>
        `trigger ${name} at ${at.kind === 'every' ? `every ${at.period} ms` : at.kind === 'cron' ? at.schedule : 'start'}`,
    ),
  ];
  const aggregations = [...app.aggregations.values()].map(({ name, input, selection, granularities }) => {
    const { lines, columns } = explainStream(input, app);
    return [
      `aggregation ${name}`,
      ...indented([...lines, ...explainSelection(selection, columns, 'never', app), `per ${granularities.join(', ')}`]),
    ];
  });
  const body = app.body.map((part) =>
    part.kind === 'query' ? query(part) : [explainKeys(part, app), ...indented(part.queries.flatMap(query))],
  );
  return [definitions, ...aggregations, ...body].map((lines) => lines.join('\n')).join('\n\n');
}

function explainKeys({ keys }: PartitionPlan, app: AppPlan): string {
  const described = keys.map((key) => {
    const names = { app, columns: attributesOf(app, key.source) };
    const by =
      key.kind === 'value'
        ? spell(key.value, names)
        : key.ranges.map(({ condition, label }) => `${spell(condition, names)} as ${label}`).join(' or ');
    return `${by} of ${key.source}`;
  });
  return `partition by ${described.join(', ')}`;
}

function explainQuery(query: QueryPlan, app: AppPlan): string[] {
  const { input, selection, rate } = query;
  const { lines, columns }: Explained =
    input.kind === 'stream'
      ? explainStream(input, app)
      : input.kind === 'join'
        ? explainJoin(input, app)
        : explainPattern(input, app);
  const atOnce = input.kind === 'stream' && canAggregateAtOnce(query, input);
  return [
    ...lines,
    ...(atOnce ? indented(['rows are aggregated as they arrive, and none is stored']) : []),
    ...explainSelection(selection, columns, expiryOf(query, app), app),
    ...(rate
      ? [
          `output ${rate.kind} every ${rate.every} ${rate.kind !== 'snapshot' && rate.unit === 'events' ? 'events' : 'ms'}`,
        ]
      : []),
    explainAction(query, app),
    ...(query.errorStream === undefined ? [] : [`errors into ${query.errorStream}`]),
  ];
}

function explainSelection(selection: Selection, inputs: readonly string[], expiry: Expiry, app: AppPlan): string[] {
  const { groupBy, aggregates, columns, having, orderBy, offset, limit } = selection;
  const results = aggregates.map((call) => spellCall(call, { app, columns: inputs }));
  const names = { app, columns: [...inputs, ...results, ...columns.map(({ name }) => name)] };
  const selected = columns.map(({ name, value }) =>
    spell(value, names) === name ? name : `${spell(value, names)} as ${name}`,
  );
  return [
    groupBy.length > 0 && `group by ${spellAll(groupBy, names)}`,
    ...aggregates.map((call, index) => `aggregate ${results[index]}${explainExpiry(call, expiry)}`),
    `select ${selected.join(', ')}`,
    having && `having ${spell(having, names)}`,
    ...explainTableTests([...columns.map(({ value }) => value), ...(having ? [having] : [])], names),
    orderBy.length > 0 &&
      `order by ${orderBy.map(({ value, descending }) => spell(value, names) + (descending ? ' desc' : '')).join(', ')}`,
    offset > 0 && `offset ${offset}`,
    limit !== undefined && `limit ${limit}`,
  ].filter((line) => typeof line === 'string');
}

/** Nothing is said of an aggregate whose `setup` picks its callbacks. */
function explainExpiry({ entry }: AggregateCall, expiry: Expiry): string {
  const { callbacks, forever, setup } = entry.definition;
  if (expiry === 'never' || forever || setup) return '';
  if (callbacks.remove) return ': removes rows that leave';
  return callbacks.merge && expiry === 'oldest'
    ? ': slides by merging'
    : ': counts the group again when a row leaves, as it has no remove';
}

function explainAction({ action, events, selection }: QueryPlan, app: AppPlan): string {
  const kinds = events === 'current' ? '' : ` ${events} events`;
  if (action.kind === 'insert')
    return `insert${kinds} into ${action.target} ${spellFields(selection.columns.map(({ name, value }) => ({ name, type: value.type })))}`;
  const names = { app, columns: selection.columns.map(({ name }) => name), stored: storedNames(app, action.target) };
  const verb = action.kind === 'upsert' ? 'update or insert into' : action.kind;
  return `${verb} ${action.target}${kinds && ` for${kinds}`} on ${spell(action.on, names)}: ${explainTableSearch(action.target, action.on, names)}`;
}
