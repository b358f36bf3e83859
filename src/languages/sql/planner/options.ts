import type { Catalog } from '../../../catalog/catalog.js';
import type { Relation } from '../../../plan/relational/relation.js';
import type { TableSource } from '../../../plan/relational/table-source.js';
import type { SqlType, TableName } from '../syntax/tree.js';

/** A column. Where a decimal's `scale` is known, print it with that many places: `value.toFixed(scale)`. */
export interface SqlField extends SqlType {
  readonly name: string;
}

export interface SqlTable extends TableSource {
  /** With none, nothing is known of them since there are no rows, and any name is a column. */
  readonly fields: readonly SqlField[];
  /** The names of the fields that hold only nulls and have no declared type. Like NULL, they fit anywhere. */
  readonly untyped?: readonly string[];
}

export interface PlanOptions {
  /** One that `sqlCatalog` made. */
  readonly catalog: Catalog;
  /** Gets the objects that `tablesIn` gave. It should ignore letter case: see `matchName`. */
  table(name: TableName): SqlTable | undefined;
  /** For "did you mean". */
  readonly tableNames?: readonly string[];
  /** The values of the `?` marks of the whole source, in order. */
  readonly parameters?: readonly unknown[];
}

export interface QueryPlan {
  readonly relation: Relation;
  /** They pair off with the relation's columns, and their names all differ. */
  readonly columns: readonly SqlField[];
  /** True if it holds the time at which it was made, and so serves only once. */
  readonly readsClock?: boolean;
}

export interface InsertTarget {
  /** Without the partition columns. */
  readonly columns: readonly SqlField[];
  readonly partitionedBy: readonly SqlField[];
}

/** Its columns are the target's and then all its partition columns, static ones too, in their order and types. */
export interface InsertPlan extends QueryPlan {
  /** The static partition values, by the target's spelling of their names. They say what OVERWRITE replaces. */
  readonly partition: ReadonlyMap<string, unknown>;
}
