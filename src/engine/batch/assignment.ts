import { builtIns } from '../../catalog/built-ins.js';
import { type Catalog, type Entry, identity } from '../../catalog/catalog.js';
import { sqlCatalog } from '../../languages/sql/catalog.js';
import type { Call } from '../../plan/expression.js';
import { columnsOf, type Relation } from '../../plan/relational/relation.js';
import type { Batch, Recipe, Split, TableSource } from '../../plan/relational/table-source.js';
import { mapCalls, mapInputs, rewrite } from '../../plan/relational/traverse.js';
import { decodeBatch, encodeBatch } from '../../runtime/batch/encoding.js';
import { pack, unpack } from '../../runtime/state/packing.js';
import { DefinitionError, type LogLevel, type MapReduce } from '../../sdk/index.js';
import { typesOf } from './columns.js';
import { stagesOf } from './job-stages.js';
import type { Answer } from './share.js';

/** What a worker is started with. */
export interface Assignment {
  /** From `packPlan`. */
  readonly plan: unknown;
  readonly catalog: Recipe<Catalog> | undefined;
  readonly memory: number;
  readonly tempFolder: string;
}

export type Order = { readonly split: Recipe<Split>; readonly grouped: boolean } | 'stop';

/** A worker answers its orders in turn. */
export type Report =
  | Answer
  | { readonly kind: 'log'; readonly level: LogLevel; readonly message: string }
  | { readonly kind: 'print'; readonly text: string };

export async function follow<T>({ module, export: name, data }: Recipe<T>): Promise<T> {
  return (await import(module))[name](data);
}

/** Equal for an entry and for the same entry in another thread's catalog. */
function fingerprint({ definition, origin, parameter }: Entry): string {
  return JSON.stringify([definition.name, identity(definition), definition.description, origin, parameter]);
}

function entriesOfStages(job: Entry<MapReduce>): Entry[] {
  return Object.values(stagesOf(job)).filter(Boolean);
}

/** A call as plain data, which `callFinder` undoes. */
export function byName<C extends Call>(call: C): C {
  return { ...call, entry: { name: call.entry.name, print: fingerprint(call.entry) } };
}

export function callFinder(catalog: Catalog | undefined): <C extends Call>(call: C) => C {
  const catalogs = [sqlCatalog(catalog ?? builtIns), sqlCatalog(builtIns), builtIns];
  return (call) => {
    const { name, print } = call.entry as unknown as { name: string; print: string };
    const entry = catalogs
      .flatMap((each) => [...each.findAll(name), ...each.find(['mapReduce'], name).flatMap(entriesOfStages)])
      .find((each) => fingerprint(each) === print);
    if (!entry) throw new DefinitionError(`it has no function ${name}`);
    return { ...call, entry };
  };
}

/** A plan as plain data: functions by name, the relations in `copies` as their rows, and the one table as nothing. */
export function packPlan(root: Relation, copies: ReadonlyMap<Relation, readonly Batch[]>): unknown {
  const visit = (node: Relation): Relation => {
    const blocks = copies.get(node)?.map((batch) => encodeBatch(batch, typesOf(node)));
    if (!blocks && node.kind !== 'scan') return mapCalls(mapInputs(node, visit), byName);
    return { kind: 'scan', columns: columnsOf(node), source: { blocks } as unknown as TableSource };
  };
  return pack(visit(root));
}

/** The plan again, with its table reading whatever `current` gives. */
export function unpackPlan(plan: unknown, catalog: Catalog | undefined, current: () => Split): Relation {
  const found = callFinder(catalog);
  return rewrite(unpack(plan) as Relation, (node) => {
    if (node.kind !== 'scan') return mapCalls(node, found);
    const { blocks } = node.source as unknown as { blocks: Uint8Array[] | undefined };
    const batches = blocks?.map((block) => decodeBatch(block, typesOf(node)));
    const splits = (): Split[] => [{ read: () => batches ?? current().read() }];
    return { ...node, source: { name: 'split', fields: node.columns, estimatedRows: 0, splits } };
  });
}
