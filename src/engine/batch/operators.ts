import { compileEvaluators } from '../../codegen/batch/evaluators.js';
import { compileExpand } from '../../codegen/batch/expand.js';
import { columnsOf, type Relation, type RelationOf } from '../../plan/relational/relation.js';
import { type Batch, batchOf } from '../../plan/relational/table-source.js';
import { freeColumns, roundOf } from '../../plan/relational/traverse.js';
import { gather } from '../../runtime/batch/batches.js';
import { Emitter } from '../../runtime/batch/emitter.js';
import { HeapWatch } from '../../runtime/batch/heap-watch.js';
import { KeyIndex } from '../../runtime/batch/key-index.js';
import { sizeOfBatch } from '../../runtime/batch/memory.js';
import { KeptRows } from '../../runtime/batch/spill.js';
import type { Prepared } from '../../runtime/prepared.js';
import type { TableCallbacks } from '../../sdk/index.js';
import { orderKeys, typesOf } from './columns.js';
import { type Batches, type Execution, over } from './execution.js';
import { groupBy } from './group-by.js';
import { scan } from './scan.js';
import { limited, sorted } from './sort.js';
import { windowed } from './window.js';

/** The rows of a node that a pipeline starts from. Nothing runs until they are asked for. */
export function operate(relation: Relation, alone: boolean, execution: Execution): Batches {
  switch (relation.kind) {
    case 'scan':
      return scan(relation, undefined, execution);
    case 'values':
      return values(relation, execution);
    case 'aggregate':
      return groupBy(relation, execution);
    case 'window':
      return windowed(relation, execution);
    case 'sort':
      return sorted(relation.input, orderKeys(relation.keys, relation.input), Number.POSITIVE_INFINITY, execution);
    case 'limit':
      return limited(relation, execution);
    case 'set':
      return union(relation, alone, execution);
    case 'expand':
      return expanded(relation, alone, execution);
    case 'shared':
      return shared(relation, execution);
    case 'recursive':
      return recursion(relation, execution);
    case 'previous':
      return execution.rounds.get(relation.id)?.read() ?? [];
    default:
      throw new Error(`A ${relation.kind} node cannot start a pipeline`);
  }
}

function* values(node: RelationOf<'values'>, execution: Execution): Generator<Batch> {
  const computed = node.rows.flat().filter(({ kind }) => kind !== 'literal');
  const evaluators = execution.program.compiled('values', node, over(node, []), () =>
    compileEvaluators(computed, execution.query),
  );
  let next = 0;
  const rows = node.rows.map((row) =>
    row.map((value) => (value.kind === 'literal' ? value.value : evaluators[next++]?.())),
  );
  yield batchOf(rows, node.columns.length);
}

async function* union(node: RelationOf<'set'>, alone: boolean, execution: Execution): AsyncGenerator<Batch> {
  const sidesOf = (side: Relation): Relation[] => (side.kind === 'set' ? [...sidesOf(side.left), side.right] : [side]);
  for (const side of sidesOf(node)) yield* execution.batches(side, alone);
}

async function* expanded(node: RelationOf<'expand'>, alone: boolean, execution: Execution): AsyncGenerator<Batch> {
  const input = await execution.pipeline(node.input, alone);
  const { loop, emitInto } = execution.program.compiled('expand', node, input, (route) =>
    compileExpand(node, route, execution.query),
  );
  const prepared = execution.query.calls.get(node.call.site) as Prepared<TableCallbacks>;
  const emitter = new Emitter(
    prepared,
    columnsOf(node.input).length,
    node.columns.map(({ type }) => type),
    emitInto,
    execution.workspace,
  );
  try {
    for await (const output of execution.drive(input, loop, emitter)) {
      yield* emitter.takeAside();
      yield output;
    }
    yield* emitter.finish();
  } finally {
    emitter.close();
  }
}

async function* shared({ definition }: RelationOf<'shared'>, execution: Execution): AsyncGenerator<Batch> {
  yield* (await execution.keep(definition)).read();
}

async function* recursion(node: RelationOf<'recursive'>, execution: Execution): AsyncGenerator<Batch> {
  const { rounds, kept, workspace } = execution;
  const unseen = node.all ? (batch: Batch): Batch => batch : firstSightings(node);
  for (let next = node.anchor; ; next = node.step) {
    const round = new KeptRows(typesOf(node), workspace);
    for await (const batch of execution.batches(next, next === node.step)) {
      const fresh = unseen(batch);
      round.add(fresh);
      yield fresh;
    }
    rounds.get(node.id)?.close();
    rounds.set(node.id, round);
    for (const [relation, rows] of kept) {
      if (!freeColumns(relation).has(roundOf(node.id))) continue;
      rows.close();
      kept.delete(relation);
    }
    if (round.rows === 0) return;
  }
}

/** Makes a filter that lets each different row through once. */
function firstSightings(node: Relation): (batch: Batch) => Batch {
  const seen = new KeyIndex(typesOf(node));
  const watch = new HeapWatch('The different rows of a recursive UNION', 'Use UNION ALL if no row can come twice');
  let [count, bytes] = [0, 0];
  return (batch) => {
    watch.checkGrowth(() => ({ all: bytes + seen.bytes, large: seen.bytes, small: bytes }));
    const rows: number[] = [];
    for (let row = 0; row < batch.length; row++) {
      if (seen.intern(batch.columns, row) < count) continue;
      rows.push(row);
      count++;
    }
    const fresh = gather(batch, rows);
    bytes += sizeOfBatch(fresh);
    return fresh;
  };
}
