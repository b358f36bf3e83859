import { SnapshotError } from '../../runtime/state/snapshot.js';
import { EXACT, isSame } from '../compare.js';
import { describeThrow, isFault } from '../faults.js';
import { type Check, describeRow, NEEDS_EXAMPLE, note, verdict } from '../report.js';
import { cutsOf, randomInputs, rowPool, smallestFailure } from '../search.js';
import type { Args, Site } from '../site.js';
import { EndlessError, finishesInTime, patiently } from '../time-limit.js';
import { type Output, StreamRun, type StreamSubject } from './run.js';

/** A row arrives, or this many milliseconds pass. */
type Step = Args | number;

const LENGTHS = [8, 24];

/** Runs scripts on one function at one site. */
class Stage {
  private readonly runs: StreamRun[] = [];

  constructor(
    private readonly subject: StreamSubject,
    private readonly site: Site,
  ) {}

  async open(saved?: ReturnType<StreamRun['save']>): Promise<StreamRun> {
    const run = await StreamRun.open(this.subject, this.site, saved);
    this.runs.push(run);
    return run;
  }

  /** All that comes out for the steps and the end of the input. `before` runs before each of them. */
  async play(steps: readonly Step[], before?: (run: StreamRun, index: number) => void): Promise<Output[]> {
    return this.finish(await this.open(), steps, 0, before);
  }

  finish(run: StreamRun, steps: readonly Step[], from: number, before?: (run: StreamRun, index: number) => void) {
    patiently(() => {
      for (let index = from; index <= steps.length; index++) {
        before?.(run, index);
        const step = steps[index];
        if (step === undefined) run.end();
        else if (typeof step === 'number') run.wait(step);
        else run.send('a', positionOf(steps, index), step);
      }
    });
    return run.outputs;
  }

  async clear(): Promise<void> {
    for (const run of this.runs.splice(0)) await run.stop();
  }
}

function positionOf(steps: readonly Step[], index: number): number {
  return steps.slice(0, index).filter((step) => typeof step !== 'number').length;
}

function describeSteps(steps: readonly Step[]): string[] {
  const lines = steps.map((step, index) =>
    typeof step === 'number' ? `${step} ms pass` : `row ${positionOf(steps, index)} arrives (${describeRow(step)})`,
  );
  return [...lines, 'the input ends'];
}

function describeOutput(output: Output | undefined): string {
  if (!output) return 'nothing more';
  const { position, expired, columns, time } = output;
  const values = columns.length > 0 ? ` with (${describeRow(columns)})` : '';
  return `${position === null ? 'a blank row' : `row ${position}`}${expired ? ', expired,' : ''}${values} at ${time} ms`;
}

function firstDifference(expected: readonly Output[], actual: readonly Output[]): string[] | undefined {
  const longer = expected.length > actual.length ? expected : actual;
  const at = longer.findIndex((_, index) => !isSame(expected[index], actual[index], EXACT));
  return at < 0
    ? undefined
    : [`  expected ${describeOutput(expected[at])}`, `  actual   ${describeOutput(actual[at])}`];
}

interface Law {
  readonly name: string;
  readonly statement: string;
  applies(definition: StreamSubject['entry']['definition']): boolean;
  /** Gives the lines that show a failure, or nothing. */
  test(stage: Stage, steps: readonly Step[]): Promise<string[] | undefined>;
}

const order: Law = {
  name: 'order',
  statement: 'a window must keep the order that it declares, and expire a row only once each time it enters',
  applies: ({ kind }) => kind === 'window',
  async test(stage, steps) {
    const entries = new Map<number | null, number>();
    for (const { position, expired } of await stage.play(steps)) {
      const count = (entries.get(position) ?? 0) + (expired ? -1 : 1);
      if (count < 0) return [...describeSteps(steps), `  row ${position} expired, but was not in the window`];
      entries.set(position, count);
    }
    return undefined;
  },
};

const isolation: Law = {
  name: 'isolation',
  statement: 'partitions must share no state: keep it all in ctx.state, or declare deterministic: false',
  applies: ({ deterministic }) => deterministic,
  async test(stage, steps) {
    const rows = steps.filter((step) => typeof step !== 'number').reverse();
    const own = (outputs: Output[]): Output[] => outputs.filter(({ key }) => key === 'a');
    const alone = await stage.play(steps);
    const mixed = await stage.play(steps, (run, index) => {
      const row = rows[index % rows.length];
      if (row) run.send('b', index, row);
    });
    const lines = firstDifference(own(alone), own(mixed));
    return lines && [...describeSteps(steps), 'and all again, while another partition gets rows too', ...lines];
  },
};

const snapshot: Law = {
  name: 'snapshot',
  statement: 'a saved state must go on as before',
  applies: ({ deterministic }) => deterministic,
  async test(stage, steps) {
    const cuts = cutsOf(steps).slice(1);
    const saves: { cut: number; seen: number; saved: ReturnType<StreamRun['save']> }[] = [];
    const whole = await stage.play(steps, (run, cut) => {
      if (cuts.includes(cut)) saves.push({ cut, seen: run.outputs.length, saved: run.save() });
    });
    for (const { cut, seen, saved } of saves) {
      const lines = firstDifference(whole.slice(seen), stage.finish(await stage.open(saved), steps, cut));
      if (lines) return [...describeSteps(steps).toSpliced(cut, 0, 'the app is saved and restored'), ...lines];
    }
    return undefined;
  },
};

/** Stops at the first law that is broken, since those after it rest on it. */
export async function checkStreamLaws(subject: StreamSubject, sites: readonly Site[]): Promise<Check[]> {
  const pools = new Map<Site, Step[]>();
  for (const site of sites) {
    const rows = await acceptedRows(subject, site);
    if (rows.length > 0) pools.set(site, withPauses(rows, site));
  }
  if (pools.size === 0) return sites.length > 0 ? [note('laws not checked', [NEEDS_EXAMPLE])] : [];

  const checks: Check[] = [];
  const laws = [order, isolation, snapshot].filter((law) => law.applies(subject.entry.definition));
  for (const law of laws) {
    for (const [site, pool] of pools) {
      const failure = await findFailure(law, new Stage(subject, site), pool);
      if (failure) return [...checks, verdict(law.statement, failure)];
    }
    checks.push(verdict(law.name));
  }
  return checks;
}

async function acceptedRows(subject: StreamSubject, site: Site): Promise<Args[]> {
  const accepted: Args[] = [];
  let run = await StreamRun.open(subject, site);
  for (const [index, row] of rowPool(site).entries()) {
    try {
      if (finishesInTime(() => run.send(String(index), 0, row))) accepted.push(row);
      // An app that was stopped halfway through an event is of no more use.
      else run = await StreamRun.open(subject, site);
    } catch (error) {
      if (isFault(error)) accepted.push(row);
    }
  }
  await run.stop();
  return accepted;
}

/** Any whole constant may be a duration, so the pauses are of that order. Rows outnumber them. */
function withPauses(rows: readonly Args[], site: Site): Step[] {
  const durations = site.args.map(({ constant }) => (Number.isSafeInteger(constant) ? Number(constant) : 0));
  const unit = Math.ceil(Math.max(3, ...durations) / 3);
  const copies = Math.ceil(6 / rows.length);
  return [...Array.from({ length: copies }, () => rows).flat(), unit, 2 * unit, 4 * unit, Math.max(1000, unit)];
}

function findFailure(law: Law, stage: Stage, pool: readonly Step[]): Promise<string[] | undefined> {
  return smallestFailure(randomInputs(pool, LENGTHS, false), pool, async (steps) => {
    try {
      return await law.test(stage, steps);
    } catch (error) {
      // Shrinking would meet the loop again and again.
      if (error instanceof EndlessError) throw error;
      const isBroken = isFault(error) || error instanceof SnapshotError;
      return isBroken ? [...describeSteps(steps), `  threw: ${describeThrow(error)}`] : undefined;
    } finally {
      await stage.clear();
    }
  });
}
