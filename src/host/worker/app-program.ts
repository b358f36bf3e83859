import { guessOrList } from '../../catalog/suggest.js';
import { rowToJson } from '../../connectors/values/write.js';
import type { App, ReplaceOptions } from '../../engine/api.js';
import { compile } from '../../engine/compile.js';
import type { Recipient } from '../../engine/recipients.js';
import { planOnDemand } from '../../languages/siddhiql/index.js';
import { callsOfApp } from '../../plan/contents.js';
import { type ErrorRecord, ProcessingError } from '../../runtime/errors/error-record.js';
import { isPlainObject } from '../../sdk/index.js';
import { HostError, type StreamSchema } from '../api.js';
import type { Address } from '../store/entries.js';
import { eventReader } from './event-reader.js';
import { asHostError } from './failure.js';
import type { Counts, Handover, Inlet, Loaded, Program, Surroundings } from './program.js';

/** What messages call the text of an on-demand query. */
const QUERY = 'query';

function optionsOf({
  deployment: { language, variables = {} },
  catalog,
  discardState = false,
}: Loaded): ReplaceOptions {
  return { ...(language && language !== 'pipeline' && { language }), variables, catalog, discardState };
}

function aloneInRole(all: readonly Recipient[], role: string | undefined): Recipient | undefined {
  const [first, second] = all.filter((each) => each.role === role);
  return second ? undefined : first;
}

/** A SiddhiQL or StreamSQL app. */
export class AppProgram implements Program {
  private readonly inlets = new Map<string, Inlet>();
  private readonly errors = { streams: new Map<string, number>(), queries: new Map<string, number>() };
  /** Those of the on-demand write that is running. They are for its sender, and are not stored. */
  private failures: ErrorRecord[] | undefined;

  private constructor(
    private readonly app: App,
    private readonly around: Surroundings,
  ) {
    const count = (counts: Map<string, number>, name = '') => counts.set(name, (counts.get(name) ?? 0) + 1);
    app.onError((record) => {
      if (record.place?.file === QUERY && this.failures) return void this.failures.push(record);
      count(this.errors.streams, record.stream);
      count(this.errors.queries, record.query);
      around.report({ ...record, address: this.addressOf(record) });
    });
  }

  static async compile(loaded: Loaded, around: Surroundings, restore: Uint8Array | undefined): Promise<AppProgram> {
    const { name: file, report: _, ...services } = around;
    const options = { ...optionsOf(loaded), ...services, file, keepRows: true, resends: true, metrics: true };
    return new AppProgram(await compile(loaded.deployment.text, { ...options, ...(restore && { restore }) }), around);
  }

  get connections(): Program['connections'] {
    return this.app.connections;
  }

  get stores(): App['journal'] {
    return this.app.journal;
  }

  start(): Promise<void> {
    return this.app.start();
  }

  inlet(stream: string): Inlet {
    const inlet = this.inlets.get(stream) ?? this.newInlet(this.schemaOf(stream));
    this.inlets.set(stream, inlet);
    return inlet;
  }

  inletAgain(stream: string, address: Address | undefined): Inlet {
    if (!address) return this.inlet(stream);
    const inlet = this.inlet(stream);
    const all = this.app.recipients(stream);
    const recipient = all.find(({ id }) => id === address.id) ?? aloneInRole(all, address.role);
    if (!recipient) throw new HostError('invalid', `the ${address.id} that failed on it no longer reads ${stream}`);
    return { ...inlet, send: (values) => recipient.send(values as unknown[], this.around.clock.now()) };
  }

  writes(text: string): boolean {
    return this.planOf(text).action !== undefined;
  }

  query(text: string): string {
    const { selection, action } = this.planOf(text);
    const toJson = rowToJson(selection.columns.map(({ name, value }) => ({ name, type: value.type })));
    this.failures = [];
    try {
      // A read is not logged, so it must not count among the requests that a replay makes of a store.
      const rows = action ? this.app.query(text) : this.app.journal.aside(() => this.app.query(text));
      if (this.failures.length > 0) throw new ProcessingError(this.failures);
      return `[${rows.map(toJson).join()}]`;
    } catch (error) {
      throw asHostError(error, 'invalid');
    } finally {
      this.failures = undefined;
    }
  }

  tap(stream: string, listener: (json: string) => void): () => void {
    const { kind, fields } = this.schemaOf(stream);
    if (kind === 'table') throw new HostError('not-found', `${stream} is a table, which has no events: query it`);
    const toJson = rowToJson(fields);
    return this.app.on(stream, (event) => listener(toJson(event)));
  }

  async prepare(next: Loaded, dryRun = false): Promise<Handover> {
    const replacement = await this.app.prepare(next.deployment.text, { ...optionsOf(next), dryRun });
    return {
      dryRun: () => replacement.dryRun(),
      takeOver: () => {
        this.inlets.clear();
        return replacement.takeOver();
      },
      connected: () => replacement.connected(),
      cancel: () => replacement.cancel(),
    };
  }

  drain(): Promise<void> {
    return this.app.drain();
  }

  snapshot(): Uint8Array {
    return this.app.snapshot();
  }

  describe(): { schemas: StreamSchema[]; calls: string[] } {
    const { plan } = this.app;
    const entries = [...callsOfApp(plan).map(({ call }) => call), ...plan.sources, ...plan.sinks];
    return { schemas: this.schemas(), calls: [...new Set(entries.map(({ entry }) => entry.name))] };
  }

  counts(): Counts {
    const { streams, queries, functions } = this.app.metrics();
    return {
      streams: streams.map(({ name, events }) => ({ name, count: events, errors: this.errors.streams.get(name) ?? 0 })),
      queries: queries.map(({ name, eventsIn, eventsOut }) => ({
        name,
        count: eventsIn,
        emitted: eventsOut,
        errors: this.errors.queries.get(name) ?? 0,
      })),
      functions: functions.map(({ name, calls, errors, seconds }) => ({ name, count: calls, errors, seconds })),
      stages: [],
    };
  }

  stop(): Promise<void> {
    return this.app.stop();
  }

  private addressOf(record: ErrorRecord): Address | undefined {
    const { recipient: id, stream } = record;
    if (id === undefined || stream === undefined) return undefined;
    const all = this.app.recipients(stream);
    const own = all.find((each) => each.id === id);
    return { id, role: aloneInRole(all, own?.role)?.role, obstacle: own?.obstacle(record) };
  }

  private planOf(text: string) {
    return planOnDemand({ name: QUERY, text }, this.app.plan);
  }

  /** All but a partition's inner streams. */
  private schemas(): StreamSchema[] {
    const { streams, tables, windows } = this.app.plan;
    const of = (kind: StreamSchema['kind'], all: ReadonlyMap<string, unknown>) =>
      [...all.keys()].filter((name) => name[0] !== '#').map((name) => ({ name, kind, fields: this.app.schema(name) }));
    return [...of('stream', streams), ...of('table', tables), ...of('window', windows)];
  }

  private schemaOf(stream: string): StreamSchema {
    const all = this.schemas();
    const found = all.find(({ name }) => name === stream);
    if (found) return found;
    const names = all.map(({ name }) => name);
    const hint = guessOrList(stream, names, 'It has');
    throw new HostError('not-found', `The app has no stream ${JSON.stringify(stream)}. ${hint}`);
  }

  private newInlet({ name, fields }: StreamSchema): Inlet {
    const input = this.app.input(name);
    return {
      ...eventReader(fields),
      send: (values) => input.sendValues(values as unknown[]),
      show: (values) => Object.fromEntries(fields.map(({ name }, index) => [name, (values as unknown[])[index]])),
      isWhole: (value) => isPlainObject(value) && fields.every(({ name }) => Object.hasOwn(value, name)),
    };
  }
}
