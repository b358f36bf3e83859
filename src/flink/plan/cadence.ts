import type { AppPlan } from '../../plan/app.js';
import { sourcesOf } from '../../plan/flow.js';
import type { QueryPlan, StreamInput } from '../../plan/query.js';
import { searchSide } from '../../plan/search.js';
import { keepsState, type Need } from './needs.js';
import type { Part } from './parts.js';

/**
 * What one event from outside can cause in a stream: at most one row, one chunk, or a run of rows that are each a
 * chunk. It is `'tangled'` if rows come from timers, from several shards or by several ways, so that their order
 * cannot be put together again in another stage.
 */
export type Cadence = 'one' | 'chunk' | 'run' | 'tangled';

/** `later` is applied to each row of `earlier`. */
function compose(earlier: Cadence, later: Cadence): Cadence {
  return earlier === 'one' ? later : later === 'one' ? earlier : 'tangled';
}

/** For alternatives, of which one event causes only one. */
function either(cadences: readonly Cadence[]): Cadence {
  const [first = 'one', ...others] = new Set(cadences.filter((cadence) => cadence !== 'one'));
  return others.length > 0 ? 'tangled' : first;
}

export class Cadences {
  private readonly known = new Map<string, Cadence>();
  private readonly origins = new Map<string, ReadonlySet<string>>();

  constructor(
    private readonly app: AppPlan,
    private readonly needs: ReadonlyMap<Part, Need>,
    private readonly fed: ReadonlySet<string>,
  ) {}

  of(stream: string): Cadence {
    const known = this.known.get(stream);
    if (known) return known;
    // This is what a loop finds when it comes round.
    this.known.set(stream, 'tangled');
    const cadence = this.find(stream);
    this.known.set(stream, cadence);
    return cadence;
  }

  private find(stream: string): Cadence {
    const writers = [...this.needs.keys()].flatMap((part) =>
      part.queries.filter(({ action }) => action.target === stream).map((query) => ({ part, query })),
    );
    const isFault = (part: Part): boolean =>
      part.writes.includes(stream) && !writers.some((each) => each.part === part);
    if ([...this.needs.keys()].some(isFault)) return 'tangled';
    if (writers.length > 0 && this.fed.has(stream)) return 'tangled';
    if (this.converge(writers.flatMap(({ query }) => sourcesOf(query)))) return 'tangled';
    return either(writers.map(({ part, query }) => this.ofQuery(query, part)));
  }

  private ofQuery(query: QueryPlan, part: Part): Cadence {
    const need = this.needs.get(part) as Need;
    const arriving = either(
      sourcesOf(query).map((source) => (this.app.streams.has(source) ? this.of(source) : 'tangled')),
    );
    const broadcasts = need.kind === 'keyed' && need.shardings.some((each) => [...each.values()].includes('all'));
    const repeats = 'keys' in part.plan && (need.kind === 'single' || broadcasts);
    if (repeats || (need.kind !== 'stateless' && arriving !== 'one')) return 'tangled';
    return compose(arriving, ownCadence(query, this.app));
  }

  /** Whether one outside event can reach two of these streams, or one that is named twice. */
  private converge(streams: readonly string[]): boolean {
    const origins = streams.flatMap((stream) => [...this.originsOf(stream)]);
    return new Set(origins).size < origins.length;
  }

  private originsOf(stream: string): ReadonlySet<string> {
    const known = this.origins.get(stream);
    if (known) return known;
    const upstream = new Set([stream]);
    const queries = [...this.needs.keys()].flatMap((part) => part.queries);
    for (const name of upstream)
      for (const query of queries)
        if (query.action.target === name) for (const source of sourcesOf(query)) upstream.add(source);
    const origins = new Set([...upstream].filter((name) => this.fed.has(name)));
    this.origins.set(stream, origins);
    return origins;
  }
}

/** What a query makes of a single row. */
function ownCadence({ input, events, rate }: QueryPlan, app: AppPlan): Cadence {
  if (events !== 'current' || (rate && rate.kind !== 'first')) return 'tangled';
  if (input.kind === 'stream') return ofStream(input);
  if (input.kind === 'pattern') {
    const waits = input.steps.some(({ operands }) => operands.some((operand) => operand.kind === 'absence'));
    return waits ? 'tangled' : 'run';
  }
  const { left, right } = input;
  if (left.input.source === right.input.source) return 'tangled';
  return either(
    [left, right].flatMap((side) => {
      if (side.input.kind !== 'stream') return [];
      const { unique } = searchSide(app, input, side === left ? right : left);
      return compose(ofStream(side.input), unique ? 'one' : 'chunk');
    }),
  );
}

function ofStream({ before, window, after }: StreamInput): Cadence {
  const steps = [...before, ...after];
  if (steps.some(keepsState) || (window && window.shape?.kind !== 'slide')) return 'tangled';
  const multiplies = steps.some((step) => step.kind === 'process');
  return multiplies ? (window ? 'tangled' : 'chunk') : 'one';
}
