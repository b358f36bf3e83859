import type { Aggregate } from '../../sdk/index.js';
import { describeThrow } from '../faults.js';
import { type Check, describeRows, NEEDS_EXAMPLE, note, verdict } from '../report.js';
import { randomInputs, rowPool, smallerFailure } from '../search.js';
import type { Args, Site } from '../site.js';
import { findPatiently } from '../time-limit.js';
import { ISOLATION, LAWS, type Law } from './laws.js';
import { type AggregateCall, recount, Trial } from './trial.js';

const LENGTHS = [...[2, 3, 4, 5, 6].flatMap((length) => new Array<number>(8).fill(length)), 12, 12, 40];

/** An aggregate as it is set up for one site and one kind of expiry. */
export interface Variant {
  readonly site: Site;
  readonly call: AggregateCall;
}

interface Case {
  readonly call: AggregateCall;
  readonly pool: readonly Args[];
}

export async function checkLaws(variants: readonly Variant[]): Promise<Check[]> {
  const cases = variants.map(({ site, call }) => ({ call, pool: rowPool(site) }));
  // This goes first: any earlier row would stay in a shared state, and could hide it.
  const isolation = await checkLaw(ISOLATION, cases);
  if (isolation.some(({ status }) => status === 'failed')) return isolation;

  const refusals: unknown[] = [];
  const accepts = (call: AggregateCall, row: Args): boolean => {
    try {
      recount(call, [row]);
      return true;
    } catch (error) {
      refusals.push(error);
      return false;
    }
  };
  const usable = cases
    .map(({ call, pool }) => ({ call, pool: pool.filter((row) => accepts(call, row)) }))
    .filter(({ pool }) => pool.length > 0);
  if (usable.length === 0 && cases.length > 0) {
    return [note('laws not checked', [describeThrow(refusals[0]), NEEDS_EXAMPLE])];
  }
  const checks = [...isolation];
  for (const law of LAWS) checks.push(...(await checkLaw(law, usable)));
  return checks;
}

/** Gives no check if the law applies to no case. */
async function checkLaw(law: Law, cases: readonly Case[]): Promise<Check[]> {
  const applicable = cases.filter(
    ({ call, pool }) => (law.variesWithExpiry || !isRepeat(call)) && law.scripts(pool.slice(0, 1), call).length > 0,
  );
  for (const { call, pool } of applicable) {
    const few = pool.slice(0, 4);
    const pairs = few.flatMap((first) => few.map((second) => [first, second]));
    const inputs = [...pool.map((row) => [row]), ...pairs, ...randomInputs(pool, LENGTHS)];
    const test = (rows: readonly Args[]) => firstFailure(law, call, rows);
    const found = findPatiently(inputs, test, (rows) => `the law of ${law.name} over ${describeRows(rows)}`);
    if (!found) continue;
    const steps = (await smallerFailure(found.input, pool, test)) ?? found.result;
    // The first law is also the first to meet a crash that has nothing to do with it.
    const hasCrashed = law === ISOLATION && steps.at(-1)?.trimStart().startsWith('threw');
    return [
      verdict(hasCrashed ? 'init, add and result must not crash' : law.statement, [...steps, ...circumstances(call)]),
    ];
  }
  return applicable.length > 0 ? [verdict(law.name)] : [];
}

/** An aggregate that never sees its context is the same at each expiry, and one of them stands for all. */
function isRepeat({ call, callbacks, context }: AggregateCall): boolean {
  const { setup, forever } = call.entry.definition as Aggregate;
  const seesContext = setup !== undefined || callbacks.init.length > 0 || (callbacks.load?.length ?? 0) > 1;
  return !seesContext && !forever && context.expiry !== 'oldest';
}

function firstFailure(law: Law, call: AggregateCall, rows: readonly Args[]): string[] | undefined {
  for (const script of law.scripts(rows, call)) {
    const steps = Trial.play(call, rows, script);
    if (steps) return steps;
  }
  return undefined;
}

/** Expiries are tried from the strongest promise to the weakest, so a failure at `'any'` happens only there. */
function circumstances({ call, context }: AggregateCall): string[] {
  if (context.expiry === 'any') {
    return ["This is where ctx.expiry is 'any'. If only the oldest row can leave, let setup omit remove there."];
  }
  return call.entry.definition.setup ? [`This is where ctx.expiry is '${context.expiry}'.`] : [];
}
