import type { Kind, TableField } from '../../../sdk/index.js';
import type { FormatSpec } from '../files/format.js';
import type { Partition } from '../files/partitions.js';

/** All that a warehouse holds, besides the bytes of its files. It is stored as JSON, and never changed in place. */
export interface State {
  readonly tables: readonly StoredTable[];
  readonly functions: readonly StoredFunction[];
  readonly resources: readonly StoredResource[];
}

export interface StoredTable {
  readonly name: string;
  /** Tells it from an earlier table of the same name. */
  readonly id: string;
  readonly comment?: string | undefined;
  readonly columns: readonly StoredColumn[];
  readonly partitionedBy: readonly StoredColumn[];
  readonly format: FormatSpec;
  /** Of an external table. A relative one starts at the warehouse. */
  readonly location?: string | undefined;
  /** Of any other, in the order of its rows. */
  readonly files: readonly StoredFile[];
}

export interface StoredColumn extends TableField {
  readonly comment?: string | undefined;
}

export interface StoredFile {
  readonly file: string;
  readonly partition: Partition;
  readonly rows: number;
  readonly size: number;
}

export interface StoredFunction {
  readonly name: string;
  /** What followed AS. */
  readonly target: string;
  readonly kinds: readonly Kind[];
  /** Names of resources. */
  readonly using: readonly string[];
}

export type StoredResource = { readonly name: string; readonly comment?: string | undefined } & (
  | { readonly kind: 'bundle' | 'file' | 'archive'; readonly file: string }
  | { readonly kind: 'table'; readonly table: string; readonly partition: readonly (readonly [string, string])[] }
);

export const EMPTY: State = { tables: [], functions: [], resources: [] };

/** The names of the files that a state needs. */
export function filesOf({ tables, resources }: State): string[] {
  return [
    ...tables.flatMap(({ files }) => files.map(({ file }) => file)),
    ...resources.flatMap((resource) => ('file' in resource ? resource.file : [])),
  ];
}

/** Names in a warehouse ignore letter case. */
export function named<T extends { readonly name: string }>(items: readonly T[], name: string): T | undefined {
  return items.find((item) => item.name.toLowerCase() === name.toLowerCase());
}

export function without<T extends { readonly name: string }>(items: readonly T[], name: string): T[] {
  return items.filter((item) => item.name.toLowerCase() !== name.toLowerCase());
}
