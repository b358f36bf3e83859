import type { OnDemandPlan, StoredInput } from '../../plan/query.js';
import { conjunctsOf, searchShared, storedNodes } from '../../plan/search.js';
import type { Host } from '../../runtime/host.js';
import type { Instance } from '../../runtime/state/state.js';
import { disposeInstance } from '../../runtime/state/units.js';
import type { Build } from '../build.js';
import { type Code, commaList, js, when } from '../code.js';
import type { Row } from '../consumer.js';
import { compileOutput } from '../output.js';
import { Projection } from '../projection.js';
import { compileSelector } from '../query.js';
import { Frame, Scope, type Target } from '../scope.js';
import { type Found, testsOf, visitAggregation, visitTable, withStored } from './search.js';
import { actionTarget } from './table-actions.js';

/** Compiles a query that runs on request. Each run has a fresh selection, and gives its rows as arrays of values. */
export function compileOnDemand(
  { input, selection, action }: OnDemandPlan,
  host: Host,
  build: Build,
): () => unknown[][] {
  const { module } = build;
  const frame = new Frame(build, false);
  const fields = input?.fields ?? [];
  const rows: unknown[][] = [];
  const results = module.bind(rows, 'results');
  const collect: Target = {
    chunked: false,
    one: (_, values) => js`${results}.push([${commaList(values)}]);`,
    many: (events) => js`for (const { values } of ${events}) ${results}.push(values);`,
  };
  const scope = new Scope(build, frame, {
    host,
    hint: 'query',
    owner: { id: '', signature: '' },
    mayLoop: false,
    target: () => collect,
  });
  const target = action ? actionTarget(action, selection, scope) : collect;
  const outlet = compileOutput(
    { selection, rate: undefined, width: fields.length, windowed: false, span: undefined },
    target,
    scope,
  );
  const guard = scope.guard(undefined, fields);
  const selector = compileSelector(new Projection(selection, fields.length, outlet, build), {
    scope,
    guard,
    events: 'current',
    tracking: { kind: 'none' },
    showsAllThatLeave: false,
  });

  const rowOf = (columns: readonly Code[]): Row => ({
    time: build.now(),
    columns,
    expired: false,
    alone: false,
    tickets: [],
  });
  const readAll = (stored: StoredInput): Code => {
    const search = searchShared(build.environment.plan, stored.source, conjunctsOf(stored.filter), storedNodes, false);
    const visit = (found: Found): Code => {
      const row = rowOf(found.columns);
      return guard.around(row, when(testsOf(search, withStored(row, found), build), selector.row(row)));
    };
    return stored.kind === 'aggregation'
      ? visitAggregation(stored, search, { probe: rowOf([]), period: rowOf([]) }, build, visit)
      : visitTable(stored.source, search, storedNodes, rowOf([]), build, visit);
  };
  const run = scope.function('run', [], () => [input ? readAll(input) : selector.row(rowOf([])), selector.end()]);

  const { value } = module.run<{ run(s: Instance): void; State: new (key: unknown) => Instance }>(
    js`{ run: ${run}, State: ${frame.declare()} }`,
  );
  return () => {
    const instance = new value.State(null);
    host.run(() => value.run(instance));
    disposeInstance(frame.owners, instance);
    return rows.splice(0);
  };
}
