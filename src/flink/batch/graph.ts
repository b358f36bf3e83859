import type { Catalog } from '../../catalog/catalog.js';
import type { Split } from '../../plan/relational/table-source.js';
import type { Field, Logger } from '../../sdk/index.js';
import { FlinkError } from '../cluster/flink-error.js';
import type { FileSink, JobNode } from '../job.js';
import { digest } from '../pack/cache.js';
import { type Cut, type CutOptions, cutQuery } from './cut.js';
import { explainCut } from './explain.js';
import { unpackQuery } from './packed-query.js';
import { type Edge, edgesFrom } from './parcels.js';
import { type Branch, isSource, type Stage, shardsOf } from './stage.js';

/** Each of Flink's splits starts a worker, so it stands for up to this many of a table's own, of a few megabytes each. */
const SPLITS_AT_ONCE = 64;
/** With `MOST_ROWS_OF_SPLIT`, this keeps the counts of rows exact as doubles. */
const MOST_SPLITS = 2 ** 20;

/** What the workers of a query are told. */
export interface QueryWork extends CutOptions {
  /** From `packQuery`. */
  readonly query: string;
  readonly shards: number;
  readonly memory: number | undefined;
  /** A source ends a round, and sends its partial groups, after this many rows. */
  readonly round: number;
}

/** With what the last stage needs to write the result. */
export interface BatchWork extends QueryWork {
  readonly result: {
    readonly fields: readonly Field[];
    readonly format: string;
    readonly isGzip: boolean;
    readonly outputOption?: readonly string[];
  };
}

/** One of Flink's splits: a stretch of one branch's table. */
export interface Share {
  readonly branch: Branch;
  /** One with no rows stands in for a table that has none. */
  readonly splits: readonly Split[];
  /** How many splits of the stage come before them. */
  readonly before: number;
}

/** A query's stages as the nodes of a job, in the same order. */
export class QueryGraph {
  /** Differs between jobs that cannot go on from each other's savepoints. */
  readonly layout: string;

  static async of(work: QueryWork, catalog: Catalog, logger: Logger): Promise<QueryGraph> {
    const { root, context } = await unpackQuery(work.query, catalog, logger);
    const cut = cutQuery(root, context, work);
    return new QueryGraph(work, cut, () => explainCut(root, cut.stages));
  }

  private constructor(
    readonly work: QueryWork,
    readonly cut: Cut,
    readonly explain: () => string,
  ) {
    this.layout = digest([work.query, work.shards, work.writesInParallel]);
  }

  edgesFrom(stage: Stage): Edge[] {
    return edgesFrom(stage, this.cut.stages, this.work.shards);
  }

  async sharesOf({ branches }: Stage): Promise<Share[]> {
    const shares: Share[] = [];
    let before = 0;
    for (const branch of branches) {
      const own = await branch.table?.source.splits({ columns: [], bounds: [], mayMatch: () => true });
      const splits = own?.length ? own : [{ read: () => [] }];
      const count = Math.min(splits.length, Math.max(this.work.shards, Math.ceil(splits.length / SPLITS_AT_ONCE)));
      const start = (share: number): number => Math.floor((share * splits.length) / count);
      for (let at = 0; at < count; at++)
        shares.push({ branch, splits: splits.slice(start(at), start(at + 1)), before: before + start(at) });
      before += splits.length;
    }
    if (before > MOST_SPLITS)
      throw new FlinkError(`a stage would read ${before} splits, but can take only ${MOST_SPLITS}`);
    return shares;
  }

  nodes(sink: FileSink): Promise<JobNode[]> {
    const { stages } = this.cut;
    const nodeOf = async (stage: Stage, index: number): Promise<JobNode> => {
      const common = { name: `stage ${index + 1}`, to: [...new Set(this.edgesFrom(stage).map(({ node }) => node))] };
      if (isSource(stage)) {
        const splits = (await this.sharesOf(stage)).map((_, at) => `${this.layout}-${at}`);
        return { ...common, kind: 'scan', source: { type: 'Files', splits } };
      }
      const shards = shardsOf(stage, this.work.shards);
      return { ...common, kind: 'query stage', shards, ...(stage === stages.at(-1) && { sink }) };
    };
    return Promise.all(stages.map(nodeOf));
  }
}
