import { statSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import type { Catalog } from '../../catalog/catalog.js';
import type { QueryContext } from '../../codegen/batch/unit.js';
import { byName, callFinder } from '../../engine/batch/assignment.js';
import { prepareCalls } from '../../engine/batch/prepare.js';
import { requestFor } from '../../engine/batch/scan.js';
import type { FormatSpec } from '../../engine/database/files/format.js';
import { type Piece, splitOf } from '../../engine/database/files/pieces.js';
import { Functions, type Registry } from '../../engine/database/functions.js';
import { TableError } from '../../engine/database/table-error.js';
import { sqlCatalog } from '../../languages/sql/catalog.js';
import type { Source } from '../../plan/diagnostic.js';
import type { Relation, RelationOf } from '../../plan/relational/relation.js';
import type { Split, TableSource } from '../../plan/relational/table-source.js';
import { callsOf, inputsOf, mapCalls, relationsIn, rewrite } from '../../plan/relational/traverse.js';
import { pack, unpack } from '../../runtime/state/packing.js';
import type { Logger } from '../../sdk/index.js';
import { FlinkError } from '../cluster/flink-error.js';

/** An optimised relation with its calls set up. Its tables have settled on their splits. */
export interface Query {
  readonly root: Relation;
  readonly context: QueryContext;
}

interface PackedTable extends Pick<TableSource, 'name' | 'estimatedRows'> {
  readonly pieces: readonly { readonly piece: Piece; readonly spec: FormatSpec }[];
}

interface Packed {
  readonly root: Relation;
  readonly source: Source;
  readonly registry: Registry;
}

/**
 * A query as text for job.json. It is planned once and its files are listed once, so every worker has the same splits
 * and the same `now()`.
 */
export async function packQuery({ root, context }: Query, registry: Registry): Promise<string> {
  const nodes = relationsIn(root);
  const rooted = nodes.flatMap(callsOf).find(({ entry }) => entry.origin.kind === 'object');
  if (rooted) throw new FlinkError(`${rooted.site.name} uses a table as a resource, which a task manager cannot read`);
  const tables = new Map<TableSource['fields'], PackedTable>();
  for (const scan of nodes.filter((node) => node.kind === 'scan')) {
    const { name, estimatedRows } = scan.source;
    const readers = nodes.filter((node) => inputsOf(node).includes(scan));
    const splits = await scan.source.splits(requestFor(scan, readers.length > 1 ? undefined : readers[0], context));
    const pieces = splits.map(({ recipe }) => {
      if (!recipe) throw new FlinkError(`the table ${name} is not in files that a task manager could read`);
      const { piece, spec } = recipe.data as PackedTable['pieces'][number];
      return { piece, spec };
    });
    tables.set(scan.columns, { name, estimatedRows, pieces });
  }
  const plain = rewrite(root, (node) =>
    node.kind === 'scan'
      ? { ...node, source: tables.get(node.columns) as unknown as TableSource }
      : mapCalls(node, byName),
  );
  const packed: Packed = { root: plain, source: context.source, registry: { ...registry, project: undefined } };
  return serialize(pack(packed)).toString('base64');
}

export async function unpackQuery(text: string, catalog: Catalog, logger: Logger): Promise<Query> {
  const { root: plain, source, registry } = unpack(deserialize(Buffer.from(text, 'base64'))) as Packed;
  const functions = new Functions(sqlCatalog(catalog), registry, new Map(), () =>
    Promise.reject(new Error('A task manager has no tables')),
  );
  const found = callFinder(functions.catalog);
  const tableOf = ({ source: packed, columns }: RelationOf<'scan'>): TableSource => {
    const { name, estimatedRows, pieces } = packed as unknown as PackedTable;
    const splits = pieces.map(
      ({ piece, spec }): Split => ({ read: () => splitOf(checked(piece), functions.format(spec)).read() }),
    );
    return { name, estimatedRows, fields: columns, splits: () => splits };
  };
  const root = rewrite(plain, (node) =>
    node.kind === 'scan' ? { ...node, source: tableOf(node) } : mapCalls(node, found),
  );
  return { root, context: await prepareCalls(root, source, logger) };
}

/** Another machine may have a copy of the file, with an inode and a time of its own. So only the size is compared. */
function checked(piece: Piece): Piece {
  const { path, size } = piece.file;
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new TableError(`A task manager has no file ${path}. All need it at that path`);
  if (found.size !== size) throw new TableError(`${path} has changed since the job was submitted`);
  return { ...piece, file: { path, size } };
}
