import { forLanguage } from '../../../catalog/built-ins.js';
import type { Catalog } from '../../../catalog/catalog.js';
import { didYouMean } from '../../../catalog/suggest.js';
import { sqlLibrary } from '../../../library/sql/index.js';
import { functions } from '../../../library/streamsql/functions.js';
import type { AppPlan, PartitionPlan, StreamPlan, TablePlan } from '../../../plan/app.js';
import { sourcesOf } from '../../../plan/flow.js';
import { mapAll, Refusal, refuse } from '../../../plan/problems.js';
import type { QueryPlan } from '../../../plan/query.js';
import type { Field } from '../../../sdk/index.js';
import type { Name } from '../../shared/token.js';
import { Environment } from '../../sql/expressions/environment.js';
import type { WindowSpec } from '../syntax/tree.js';

const library = [...functions, ...sqlLibrary.filter(({ name }) => !functions.some((own) => own.name === name))];

/** Adds StreamSQL's own functions under the user's. */
export function streamSqlCatalog(catalog: Catalog): Catalog {
  return forLanguage(catalog, library);
}

interface Definitions {
  /** One that was created without fields takes those of the first statement that writes to it. */
  stream: { readonly name: Name; readonly role: 'input' | 'output' | undefined; fields: readonly Field[] | undefined };
  table: { plan: TablePlan };
  schema: { readonly fields: readonly Field[] };
  window: { readonly spec: WindowSpec };
  index: object;
}

type Kind = keyof Definitions;

/** What the statements so far have defined and planned. All names share one space, and are defined before use. */
export class AppBuilder {
  readonly env: Environment;
  /** The ERROR INTO of the statement that is being planned. */
  errorInto: string | undefined;
  /** The ERROR INPUT STREAM, which takes the errors of statements that have no ERROR INTO. */
  catchAll: string | undefined;
  private readonly defined: { [K in Kind]: Map<string, Definitions[K]> } = {
    stream: new Map(),
    table: new Map(),
    schema: new Map(),
    window: new Map(),
    index: new Map(),
  };
  private readonly excused = new Set<string>();
  private readonly queries: { query: QueryPlan; keys: PartitionPlan['keys'] }[] = [];

  constructor(private readonly catalog: Catalog) {
    this.env = new Environment(streamSqlCatalog(catalog));
  }

  kindOf(name: string): Kind | undefined {
    return (Object.keys(this.defined) as Kind[]).find((kind) => this.defined[kind].has(name));
  }

  define<K extends Kind>(kind: K, { text, span }: Name, definition: Definitions[K]): void {
    const other = this.kindOf(text);
    if (other) refuse('duplicate-definition', `There is already a ${other} named ${text}`, span);
    this.defined[kind].set(text, definition);
  }

  lookUp<K extends Kind>(kind: K, name: Name, hint = `Define it first, with CREATE ${kind.toUpperCase()}.`) {
    const { text, span } = name;
    const found = this.defined[kind].get(text);
    if (found) return found;
    const other = this.kindOf(text);
    if (other) refuse('wrong-kind', `${text} is a ${other}, not a ${kind}`, span);
    const guess = didYouMean(text, this.defined[kind].keys());
    return this.refuseUnlessExcused(name, `There is no ${kind} "${text}"`, guess ?? hint);
  }

  fieldsOf(stream: Name): readonly Field[] {
    const hint = 'Give it a schema, or put the statement that writes to it first.';
    const { fields } = this.lookUp('stream', stream);
    return fields ?? this.refuseUnlessExcused(stream, `The fields of ${stream.text} are not known yet`, hint);
  }

  /** A refused statement may have been meant to define these names, so their absence is no further mistake. */
  excuse(names: readonly string[]): void {
    for (const name of names) this.excused.add(name);
  }

  /** A stream for the tuples of a subquery. */
  innerStream({ span }: Name): Name {
    const name = { text: `(subquery ${this.defined.stream.size})`, span };
    this.define('stream', name, { name, role: undefined, fields: undefined });
    return name;
  }

  /** With keys, the query keeps its state once for each of their values. */
  add(query: QueryPlan, keys: PartitionPlan['keys']): void {
    this.queries.push({ query: { ...query, errorStream: this.errorInto }, keys });
  }

  finish(): AppPlan {
    const body = this.queries.map(({ query: planned, keys }): QueryPlan | PartitionPlan => {
      const query = { ...planned, errorStream: planned.errorStream ?? this.catchAll };
      if (keys.length === 0) return query;
      return { kind: 'partition', text: query.text, keys, queries: [query], innerStreams: [], purge: undefined };
    });
    return {
      name: undefined,
      playback: undefined,
      catalog: this.catalog,
      streams: new Map(this.streams().map((stream) => [stream.name, stream])),
      tables: new Map([...this.defined.table].map(([name, { plan }]) => [name, plan])),
      windows: new Map(),
      aggregations: new Map(),
      triggers: [],
      body,
      sources: [],
      sinks: [],
    };
  }

  private streams(): StreamPlan[] {
    const streams = [...this.defined.stream];
    const read = new Set(this.queries.flatMap(({ query }) => sourcesOf(query)));
    const errorStreams = new Set([this.catchAll, ...this.queries.map(({ query }) => query.errorStream)]);
    const hasOutputs = streams.some(([, { role }]) => role === 'output');
    return mapAll(streams, ([name, { name: written, role, fields }]) => {
      if (!fields) {
        // The statement that writes to it may be among those refused.
        if (this.excused.size > 0) throw new Refusal([]);
        refuse('unused-stream', `${name} has no schema, and nothing writes to it`, written.span, `Add INTO ${name}.`);
      }
      // Errors that nothing reads must not go unseen.
      const isOutput = role === 'output' || (errorStreams.has(name) && !read.has(name));
      return {
        name,
        fields,
        declared: role === 'input' && name !== this.catchAll,
        faultStream: undefined,
        oneByOne: true,
        ...((isOutput || hasOutputs) && { isOutput }),
      };
    });
  }

  private refuseUnlessExcused({ text, span }: Name, message: string, hint: string): never {
    if (this.excused.has(text)) throw new Refusal([]);
    refuse('unknown-name', message, span, hint);
  }
}
