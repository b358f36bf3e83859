import type { Span } from '../../../plan/diagnostic.js';
import type { Name } from '../../shared/token.js';
import type { Expression, Query, SqlType, TableName } from './tree.js';

export type Statement =
  | Query
  | Insert
  | CreateTable
  | AddResource
  | CreateFunction
  | ({ readonly span: Span } & (
      | { readonly kind: 'explain'; readonly statement: Query | Insert }
      | {
          readonly kind: 'dropTable' | 'dropFunction' | 'dropResource';
          readonly name: Name;
          readonly ifExists: boolean;
        }
      /** `pattern` is what follows LIKE. */
      | { readonly kind: 'showTables' | 'showFunctions' | 'showResources'; readonly pattern: string | undefined }
      | { readonly kind: 'showPartitions'; readonly table: TableName }
      | { readonly kind: 'describe'; readonly subject: TableName | Query }
      | { readonly kind: 'describeFunction'; readonly name: Name }
    ));

export interface ColumnDefinition extends SqlType {
  readonly name: Name;
  readonly comment: string | undefined;
}

export interface CreateTable {
  readonly kind: 'createTable';
  readonly name: Name;
  readonly external: boolean;
  readonly orReplace: boolean;
  readonly ifNotExists: boolean;
  /** Empty if the query or the files are to give them. */
  readonly columns: readonly ColumnDefinition[];
  readonly comment: string | undefined;
  /** A partition column that is only named, as with AS SELECT, has the type `any`. */
  readonly partitionedBy: readonly ColumnDefinition[];
  /** A format, such as `parquet`, as written. */
  readonly storedAs: Name | undefined;
  /** A storage handler's name or class. */
  readonly storedBy: Name | undefined;
  /** SERDEPROPERTIES and TBLPROPERTIES together. Escapes such as `\t` have been read. */
  readonly properties: ReadonlyMap<string, string>;
  readonly location: Name | undefined;
  /** The resources after USING, split at commas. */
  readonly using: readonly Name[];
  readonly query: Query | undefined;
  readonly span: Span;
}

/** One entry of `PARTITION (day = '2026-01-01', region)`. With no value it is dynamic. */
export interface PartitionValue {
  readonly name: Name;
  readonly value: Expression | undefined;
}

export interface Insert {
  readonly kind: 'insert';
  readonly table: TableName;
  readonly overwrite: boolean;
  readonly partition: readonly PartitionValue[];
  readonly columns: readonly Name[] | undefined;
  readonly query: Query;
  readonly span: Span;
}

export interface AddResource {
  readonly kind: 'add';
  /** JAR and BUNDLE are the same. */
  readonly resource: 'bundle' | 'file' | 'archive' | 'table';
  /** A path, or a table's name. */
  readonly name: Name;
  readonly partition: readonly { readonly name: Name; readonly value: string }[];
  readonly alias: Name | undefined;
  readonly comment: string | undefined;
  /** `-f` */
  readonly force: boolean;
  readonly span: Span;
}

export interface CreateFunction {
  readonly kind: 'createFunction';
  readonly name: Name;
  readonly orReplace: boolean;
  readonly ifNotExists: boolean;
  readonly temporary: boolean;
  /** What follows AS: a class, a module or a function. */
  readonly target: Name;
  /** The resources after USING, split at commas. */
  readonly using: readonly Name[];
  readonly span: Span;
}
