import { availableParallelism } from 'node:os';
import type { SqlTable } from '../../../languages/sql/index.js';
import type { Bound, ScanRequest, Split } from '../../../plan/relational/table-source.js';
import { compareValues, type FileIndex, type FilePart, type TableField } from '../../../sdk/index.js';
import { inFile } from '../table-error.js';
import { type FileVersion, isGzip, seekable } from './bytes.js';
import { encodingOf, type Format, optionsFor } from './format.js';
import { type Partition, parsePartition } from './partitions.js';
import { extractorOf, indexOf, type Piece, splitOf } from './pieces.js';

/** What a split should hold: bytes of text, or rows of a file with an index. */
const SPLIT_BYTES = 2 ** 22;
const SPLIT_ROWS = 100_000;

export interface DataFile extends FileVersion {
  readonly partition: Partition;
}

/** All that it takes to read a table from files. */
export interface FileSet {
  readonly columns: readonly TableField[];
  readonly partitionedBy: readonly TableField[];
  readonly format: Format;
  readonly files: readonly DataFile[];
  readonly estimatedRows: number;
}

export function fileTable(name: string, set: FileSet, workers = availableParallelism()): SqlTable {
  const { columns, partitionedBy, format } = set;

  async function splitsOf({ partition, ...file }: DataFile, request: ScanRequest): Promise<Split[]> {
    const values = parsePartition(partitionedBy, partition);
    if (!request.mayMatch(new Map(values.map((value, at) => [columns.length + at, value])))) return [];
    const piece = { file, partition, columns, partitionedBy, picks: request.columns };
    const index = indexOf(file, format);
    if (index)
      return groupsOf(index, columns, request.bounds).map((parts) => splitOf({ ...piece, parts }, format, index));
    const pieces = workers > 1 && format.home ? await cut(piece, format) : [piece];
    return pieces.map((each) => splitOf(each, format));
  }

  return {
    name,
    fields: [...columns, ...partitionedBy],
    estimatedRows: set.estimatedRows,
    async splits(request) {
      const splits: Split[] = [];
      for (const file of set.files) {
        try {
          splits.push(...(await splitsOf(file, request)));
        } catch (error) {
          throw inFile(file.path, error);
        }
      }
      return splits;
    },
  };
}

async function cut(piece: Piece, format: Format): Promise<Piece[]> {
  const extractor = extractorOf(format);
  const file = seekable(piece.file);
  if (!extractor.split || file.size < 2 * SPLIT_BYTES || encodingOf(format.spec) !== 'utf-8') return [piece];
  if (isGzip(file)) return [piece];
  const options = optionsFor(extractor, format.spec);
  const { starts, head = 0 } = await extractor.split({ file, fields: piece.columns, options, size: SPLIT_BYTES });
  if (starts.length === 0) return [piece];
  return [head, ...starts].map((start, at) => ({ ...piece, bytes: { head, start, end: starts[at] ?? file.size } }));
}

/** The numbers of the parts that may hold wanted rows, a split's worth at a time. */
function groupsOf({ parts }: FileIndex, columns: readonly TableField[], bounds: readonly Bound[]): number[][] {
  const groups: number[][] = [];
  let rows = SPLIT_ROWS;
  for (const [number, part] of parts.entries()) {
    if (!bounds.every((bound) => mayHold(part, columns[bound.column], bound))) continue;
    if (rows >= SPLIT_ROWS) {
      groups.push([]);
      rows = 0;
    }
    groups.at(-1)?.push(number);
    rows += part.rows;
  }
  return groups;
}

function mayHold(part: FilePart, field: TableField | undefined, { operator, value }: Bound): boolean {
  const range = field?.scale === undefined && field ? part.range?.(field) : undefined;
  if (!range) return true;
  const [least, greatest] = [compareValues(range[0], value), compareValues(range[1], value)];
  const verdicts = {
    '==': least <= 0 && greatest >= 0,
    '!=': least !== 0 || greatest !== 0 || field?.type === 'double' || field?.type === 'float',
    '<': least < 0,
    '<=': least <= 0,
    '>': greatest > 0,
    '>=': greatest >= 0,
  };
  return verdicts[operator];
}
