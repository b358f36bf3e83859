import { setImmediate } from 'node:timers/promises';
import { collecting, declareLoop, type Loop, type Route } from '../../codegen/batch/loop.js';
import { type QueryContext, Unit } from '../../codegen/batch/unit.js';
import { type Column, columnsOf, type Relation } from '../../plan/relational/relation.js';
import type { Batch, Split } from '../../plan/relational/table-source.js';
import { BATCH_ROWS, slice } from '../../runtime/batch/batches.js';
import type { JoinTable } from '../../runtime/batch/join-table.js';
import { KeptRows, type Workspace } from '../../runtime/batch/spill.js';
import { typesOf } from './columns.js';
import { hashJoin } from './join.js';
import { operate } from './operators.js';
import type { ExecuteOptions } from './options.js';
import { sharedOut } from './parallel.js';
import type { Program, Stretch } from './program.js';
import { scan } from './scan.js';

/** The most milliseconds of work between two turns of the event loop, where a cancel or a Ctrl-C is heard. */
const TIME_SLICE = 20;

export type Batches = Iterable<Batch> | AsyncIterable<Batch>;

/** The rows of `source`, and the steps that have yet to be done to them, all in one loop. */
export interface Pipeline extends Stretch {
  readonly batches: Batches;
  /** One for each join among the steps, with what gives its memory back. */
  readonly tables: readonly { readonly table: JoinTable; free(): void }[];
}

export function over(source: Relation, batches: Batches): Pipeline {
  return { source, batches, steps: [], tables: [] };
}

/** One run of an optimised relation, on one thread. */
export class Execution {
  /** The splits that each scan reads. */
  readonly splits = new Map<Relation, readonly Split[]>();
  /** Relations whose rows have been worked out for good, or for this round of a recursion. */
  readonly kept = new Map<Relation, KeptRows>();
  /** By the id of a recursive CTE, the rows of its last round. */
  readonly rounds = new Map<number, KeptRows>();
  readonly query: QueryContext;
  private nextPause = performance.now() + TIME_SLICE;

  constructor(
    readonly program: Program,
    readonly workspace: Workspace,
    readonly options: Omit<ExecuteOptions, 'source'>,
  ) {
    this.query = program.query;
  }

  /** `alone` keeps workers out of it, for rows of which only the first few may be wanted. */
  async *batches(relation: Relation, alone = false): AsyncGenerator<Batch> {
    yield* this.collect(await this.pipeline(relation, alone));
  }

  async pipeline(relation: Relation, alone = false): Promise<Pipeline> {
    const kept = this.kept.get(relation);
    if (kept) return over(relation, kept.read());
    const shared = alone ? undefined : await sharedOut(relation, this);
    if (shared) return over(relation, shared);
    switch (relation.kind) {
      case 'filter':
      case 'project': {
        const { input } = relation;
        const before =
          input.kind === 'scan' ? over(input, scan(input, relation, this)) : await this.pipeline(input, alone);
        return { ...before, steps: [...before.steps, relation] };
      }
      case 'join':
        return hashJoin(relation, this.batches(relation.right), () => this.pipeline(relation.left, alone), this);
      default:
        return over(relation, operate(relation, alone, this));
    }
  }

  /** The rows that come out of a pipeline's last step. */
  async *collect(pipeline: Pipeline): AsyncGenerator<Batch> {
    const last = pipeline.steps.at(-1) ?? pipeline.source;
    const loop = this.program.compiled('collect', last, pipeline, (route) => {
      const unit = new Unit(this.query);
      return (
        picking(route) ??
        unit.module.run<Loop<unknown>>(declareLoop(route, collecting(columnsOf(last), unit), unit)).value
      );
    });
    for await (const output of this.drive(pipeline, loop, undefined)) if (output.length > 0) yield output;
  }

  /** Runs all of a pipeline's rows through its loop, and gives each output, even an empty one. */
  async *drive<State>(pipeline: Pipeline, loop: Loop<State>, state: State): AsyncGenerator<Batch> {
    const tables = pipeline.tables.map(({ table }) => table);
    try {
      for await (const batch of pipeline.batches) {
        for (let row = 0; row < batch.length; ) {
          if (performance.now() > this.nextPause) await this.pause();
          this.options.signal?.throwIfAborted();
          const { next, output } = loop(
            batch,
            row,
            Math.min(row + this.program.stride(loop), batch.length),
            tables,
            state,
          );
          row = next;
          yield output;
        }
      }
    } finally {
      for (const { free } of pipeline.tables) free();
    }
  }

  /** Works a relation out for reading more than once. */
  async keep(relation: Relation): Promise<KeptRows> {
    const rows = this.kept.get(relation) ?? (await this.gather(relation, this.batches(relation)));
    this.kept.set(relation, rows);
    return rows;
  }

  async gather(relation: Relation, batches: Batches): Promise<KeptRows> {
    const rows = new KeptRows(typesOf(relation), this.workspace);
    for await (const batch of batches) rows.add(batch);
    return rows;
  }

  private async pause(): Promise<void> {
    await setImmediate();
    this.nextPause = performance.now() + TIME_SLICE;
  }
}

/** A route that only picks and renames columns needs no code, and copies nothing. */
function picking({ columns, steps }: Route): Loop<unknown> | undefined {
  let picks = columns.map((column: Column, at) => ({ column, at }));
  for (const step of steps) {
    if (step.kind !== 'project') return undefined;
    const before = picks;
    picks = step.outputs.flatMap(({ column, value }) => {
      const found = before.find((each) => value.kind === 'column' && each.column.id === value.index);
      return found ? { column, at: found.at } : [];
    });
    if (picks.length < step.outputs.length) return undefined;
  }
  return (batch, from) => {
    const next = Math.min(from + BATCH_ROWS, batch.length);
    const columns = picks.map(({ at }) => batch.columns[at] as ArrayLike<unknown>);
    return { next, output: slice({ ...batch, columns }, from, next) };
  };
}
