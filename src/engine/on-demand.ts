import { Build, type Environment } from '../codegen/build.js';
import { compileOnDemand } from '../codegen/tables/on-demand.js';
import { planOnDemand } from '../languages/siddhiql/index.js';
import { CompileError } from '../plan/compile-error.js';
import { callsOfOnDemand } from '../plan/contents.js';
import { Host, placesIn } from '../runtime/host.js';
import { Turns } from '../runtime/time/turns.js';
import type { Logger } from '../sdk/index.js';
import type { Event } from './api.js';
import { Setups } from './setup.js';

/** How many compiled queries are kept. A program that asks the same few again and again compiles each once. */
const CACHE_SIZE = 200;

export class OnDemandQueries {
  /** The one that was used last comes last. */
  private readonly compiled = new Map<string, () => Event[]>();

  constructor(
    private readonly environment: Environment,
    private readonly logger: Logger,
  ) {}

  run(text: string): Event[] {
    const run = this.compiled.get(text) ?? this.compile(text);
    this.compiled.delete(text);
    this.compiled.set(text, run);
    if (this.compiled.size > CACHE_SIZE) this.compiled.delete(this.compiled.keys().next().value as string);
    return run();
  }

  private compile(text: string): () => Event[] {
    const { environment } = this;
    const source = { name: 'query', text };
    const plan = planOnDemand(source, environment.plan);
    const setups = new Setups(environment, this.logger);
    setups.runNow(callsOfOnDemand(plan));
    if (setups.diagnostics.length > 0) throw new CompileError(source, setups.diagnostics);

    // A write that fails is an error record, as in the app. A read that fails throws: half an answer is a wrong one.
    const turns = plan.action ? environment.services.turns : new Turns();
    const host = new Host(
      { ...environment.services, turns, place: placesIn(source) },
      undefined,
      { start: 0, end: text.length },
      0,
    );
    const run = compileOnDemand(plan, host, new Build(environment, setups.calls, false));
    const names = plan.selection.columns.map(({ name }) => name);
    return () => {
      let rows: unknown[][] = [];
      turns.take(() => {
        rows = run();
      });
      return rows.map((values) => Object.fromEntries(names.map((name, index) => [name, values[index]])));
    };
  }
}
