import { type CompiledAggregate, compileAggregate } from '../../codegen/batch/aggregate.js';
import type { RelationOf } from '../../plan/relational/relation.js';
import type { Batch } from '../../plan/relational/table-source.js';
import { GroupTable, type PartialGroups } from '../../runtime/batch/group-table.js';
import { HeapWatch } from '../../runtime/batch/heap-watch.js';
import { Partitions } from '../../runtime/batch/spill.js';
import { positionOf, typesOf } from './columns.js';
import { type Execution, over, type Pipeline } from './execution.js';
import { planShares } from './parallel.js';

/**
 * One pass of a group-by. Once its groups fill the budget it takes no more keys, and rows with new ones go to disk for
 * later passes. So each state gets its rows in order and is never written out, and no aggregate needs `merge` to spill.
 */
export class Grouping {
  private table: GroupTable | undefined;
  private overflow: Partitions | undefined;
  private readonly watch = new HeapWatch(
    'The values that an aggregate keeps for its groups',
    'Aggregate fewer rows at once',
  );
  private readonly holds: (bytes: number) => boolean;

  constructor(
    private readonly aggregate: RelationOf<'aggregate'>,
    private readonly execution: Execution,
    private readonly depth = 0,
  ) {
    this.holds = execution.workspace.budget.account();
  }

  get isFull(): boolean {
    return this.table?.isFull ?? false;
  }

  /** It stops early, and is then of no use, if there come to be more than `mostGroups`. */
  async add(pipeline: Pipeline, mostGroups?: number): Promise<void> {
    const { aggregate, execution, depth } = this;
    const { loop, kind } = this.compiled(pipeline);
    this.table ??= new GroupTable(kind);
    for await (const refused of execution.drive(pipeline, loop, this.table)) {
      this.checkRoom(this.table);
      if (mostGroups && (this.isFull || this.table.groups.length > mostGroups)) return;
      if (refused.length === 0) continue;
      const keys = aggregate.keys.map(({ value }) => positionOf(value, aggregate.input));
      this.overflow ??= new Partitions(typesOf(aggregate.input), keys, depth, execution.workspace);
      this.overflow.add(refused);
    }
  }

  /** Only after an `add`, and while it is not full. */
  merge(later: PartialGroups): void {
    this.table?.merge(later);
    if (this.table) this.checkRoom(this.table);
  }

  /** A worker's whole task. It gives nothing if the groups do not fit, or are more than `most`. */
  async addAndSave(pipeline: Pipeline, most: number): Promise<PartialGroups | undefined> {
    await this.add(pipeline, most);
    return this.table && !this.isFull && this.table.groups.length <= most ? this.table.save() : undefined;
  }

  /** For input that the caller keeps short, so no key is refused. The states last until `close`. */
  async addAllAndSave(pipeline: Pipeline): Promise<PartialGroups> {
    const { loop, kind } = this.compiled(pipeline);
    this.table = new GroupTable(kind);
    for await (const _ of this.execution.drive(pipeline, loop, this.table));
    return this.table.save();
  }

  async *results(): AsyncGenerator<Batch> {
    const files = this.overflow?.finish() ?? [];
    yield* this.table?.results() ?? [];
    this.close();
    for (const file of files.filter(({ rows }) => rows > 0)) {
      const pass = new Grouping(this.aggregate, this.execution, this.depth + 1);
      try {
        await pass.add(over(this.aggregate.input, file.drain()));
        yield* pass.results();
      } finally {
        pass.close();
      }
    }
  }

  close(): void {
    const { table } = this;
    this.table = undefined;
    this.holds(0);
    table?.close();
  }

  private compiled(pipeline: Pipeline): CompiledAggregate {
    const { aggregate, execution } = this;
    return execution.program.compiled('group', aggregate, pipeline, (route) =>
      compileAggregate(aggregate, route, execution.query),
    );
  }

  private checkRoom(table: GroupTable): void {
    if (table.hasStates) this.watch.checkGrowth(() => table.holdings());
    if (this.aggregate.keys.length === 0) return;
    const bytes = table.estimateBytes();
    // In a program that leaves less of the heap free than the budget, spilling early is better than a refusal.
    const isTight = table.hasStates && !this.watch.hasEasyRoomFor(bytes);
    if (!this.holds(bytes) || table.isCrowded || isTight) table.isFull = true;
  }
}

export async function* groupBy(aggregate: RelationOf<'aggregate'>, execution: Execution): AsyncGenerator<Batch> {
  const grouping = new Grouping(aggregate, execution);
  try {
    const shares = await planShares(aggregate.input, execution, aggregate);
    if (!shares) await grouping.add(await execution.pipeline(aggregate.input));
    for await (const share of shares?.(() => !grouping.isFull) ?? []) {
      if ('states' in share) grouping.merge(share);
      else await grouping.add(share);
    }
    yield* grouping.results();
  } finally {
    grouping.close();
  }
}
