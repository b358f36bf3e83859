import { guessOrList } from '../../catalog/suggest.js';
import { DateReader } from '../../connectors/values/dates.js';
import { matchName } from '../../connectors/values/names.js';
import { toTime } from '../../connectors/values/row-time.js';
import type { App, CompileOptions, Event } from '../../engine/api.js';
import { compilePlan } from '../../engine/compile.js';
import { planOf } from '../../engine/planning.js';
import { Readers } from '../../pipeline/files/rows.js';
import type { AppPlan } from '../../plan/app.js';
import { queriesOf, sourcesOf } from '../../plan/flow.js';
import { topologyOf } from '../../plan/topology.js';
import { Activity } from '../../runtime/activity.js';
import type { ErrorRecord } from '../../runtime/errors/error-record.js';
import { type Field, messageOf } from '../../sdk/index.js';
import type { Draft, Preview, PreviewRequest } from '../api.js';
import { idOf, plainFields, queryId, queryLabel } from '../diagram/app.js';
import { WorkbenchError } from '../errors.js';
import { quoteName, withPlaceholders } from '../statements.js';
import type { Bench } from '../worker/bench.js';
import { firstRows } from './inputs.js';
import type { Recording } from './recording.js';
import { type Cue, type InputStep, Rehearsal } from './rehearsal.js';
import { lookAtEvent } from './shown.js';

/** The app without its sources, sinks and stores. The preview's clock stands in for `@App:playback` too. */
export async function compileDetached(draft: Draft, options: CompileOptions): Promise<App> {
  const source = { name: draft.path, text: draft.text };
  const replace = { sources: true, sinks: true, stores: true } as const;
  const plan = await planOf(source, { ...options, variables: withPlaceholders(draft), replace });
  return compilePlan({ ...plan, playback: undefined }, source, options);
}

export async function previewApp(request: PreviewRequest, bench: Bench): Promise<Preview> {
  const rehearsal = new Rehearsal(bench);
  const { clock, recording } = rehearsal;
  const activity = new Activity();
  let watcher: Watcher | undefined;
  const tap: CompileOptions['tap'] = (query, values) => watcher?.gave(query, values);
  const app = await compileDetached(request, {
    catalog: bench.catalog,
    clock,
    logger: recording.notes,
    metrics: true,
    activity,
    tap,
  });
  try {
    watcher = new Watcher(app, recording);
    noteAssumptions(request, app, recording);
    const isWhole = await rehearsal.play(request, {
      read: (step, limit) => cuesOf(step, limit, app, recording, bench),
      start: () => app.start(),
      flush: () => app.flush(),
      culprit: () => ({ name: activity.running, function: activity.running }),
    });
    if (isWhole) watcher.showTables();
    return recording.finish();
  } finally {
    if (!bench.isSpoiled) await app.stop();
  }
}

function noteAssumptions(request: PreviewRequest, { timeUses }: App, { notes }: Recording): void {
  const unset = Object.keys(withPlaceholders(request)).filter((name) => !Object.hasOwn(request.variables ?? {}, name));
  if (unset.length > 0) notes.info(`There is no value for ${unset.join(', ')}, so 1 stands in.`);
  const movesClock = request.steps.some((step) => step.kind === 'advance' || ('time' in step && step.time));
  if (timeUses[0] && !movesClock)
    notes.info(`The clock stands still for ${timeUses[0].what}. Choose a time column, or step the clock.`);
}

const eventOf = (fields: readonly { readonly name: string }[], values: readonly unknown[]): Event =>
  Object.fromEntries(fields.map(({ name }, index) => [name, values[index]]));

/** Follows events through an app. A stream tells its listeners before its readers, so inputs are seen before outputs. */
class Watcher {
  private readonly plan: AppPlan;
  private readonly queries;

  constructor(
    private readonly app: App,
    private readonly recording: Recording,
  ) {
    const { plan } = app;
    this.plan = plan;
    this.queries = new Map(queriesOf(plan).map((query, index) => [queryLabel(query, index), query]));
    for (const label of this.queries.keys()) recording.node(queryId(label));
    const { exits } = topologyOf(plan);
    for (const { name, fields } of [...plan.streams.values(), ...plan.windows.values()]) {
      if (name.startsWith('#')) continue;
      const isResult = exits.includes(name) || plan.replaced?.sinks.includes(name);
      if (isResult)
        app.on(
          name,
          recording.result(idOf(plan, name), name, () => plainFields(fields)),
        );
      recording.node(idOf(plan, name));
      app.on(name, (event) => this.heard(name, event));
    }
    app.onError((record) => this.failed(record));
  }

  gave(label: string, values: readonly unknown[]): void {
    const query = this.queries.get(label);
    if (!query) return;
    this.recording.node(queryId(label)).leave(lookAtEvent(eventOf(query.selection.columns, values)));
    // Nobody outside can listen to an inner stream.
    const { target } = query.action;
    if (target.startsWith('#')) this.heard(target, eventOf(this.plan.streams.get(target)?.fields ?? [], values));
  }

  showTables(): void {
    for (const { name, fields } of this.plan.tables.values()) {
      const add = this.recording.result(idOf(this.plan, name), name, () => plainFields(fields));
      for (const row of this.app.query(`from ${quoteName(name, 'siddhiql')}`)) add(row);
    }
  }

  private heard(stream: string, event: Event): void {
    const look = lookAtEvent(event);
    const own = this.recording.node(idOf(this.plan, stream));
    own.enter(look, { isAlone: true });
    own.leave(look);
    for (const [label, query] of this.queries)
      if (sourcesOf(query).includes(stream)) this.recording.node(queryId(label)).enter(look);
  }

  private failed({ message, input, query, stream, function: name, place }: ErrorRecord): void {
    const node = query !== undefined && this.queries.has(query) ? queryId(query) : stream && idOf(this.plan, stream);
    if (node) this.recording.node(node).fail(message);
    this.recording.error({ message, input, node, function: name, span: place?.span });
  }
}

async function cuesOf(
  step: InputStep,
  limit: number,
  app: App,
  recording: Recording,
  { catalog, files }: Bench,
): Promise<Cue[]> {
  const stream = streamFor(step, app.plan);
  const attributes = app.schema(stream);
  const [index] = step.time
    ? matchName(
        step.time,
        attributes.map(({ name }) => name),
      )
    : [];
  const fields: readonly Field[] =
    step.time && index === undefined ? [...attributes, { name: step.time, type: 'timestamp' }] : attributes;
  const { rows, name } = await firstRows(step, limit, files, async (input) => ({
    batches: await new Readers(catalog, {}).open(input, fields),
  }));
  const dates = new DateReader(undefined);
  const into = app.input(stream);
  return rows.map((row): Cue => {
    const where = `${name}:${row.line}`;
    const refusal = (message: string, input: unknown): Cue => ({
      where,
      send: () => recording.error({ message, input, node: idOf(app.plan, stream) }),
    });
    if ('message' in row) return refusal(row.message, row.input);
    const input = eventOf(fields, row.values);
    try {
      const time = step.time ? toTime(row.values[index ?? attributes.length], dates) : undefined;
      return { where, time, input, send: () => into.sendValues(row.values.slice(0, attributes.length), time) };
    } catch (error) {
      return refusal(`${step.time}: ${messageOf(error)}`, input);
    }
  });
}

function streamFor({ stream }: InputStep, plan: AppPlan): string {
  const { entries } = topologyOf(plan);
  const known = [...plan.streams.keys(), ...plan.windows.keys(), ...plan.tables.keys()].filter(
    (name) => !name.startsWith('#'),
  );
  const name = stream ?? (entries.length === 1 ? entries[0] : undefined);
  if (name === undefined) throw new WorkbenchError(`Say which stream gets the events: ${known.join(', ')}`);
  if (!known.includes(name))
    throw new WorkbenchError(`The app has no stream "${name}". ${guessOrList(name, known, 'It has')}`);
  return name;
}
