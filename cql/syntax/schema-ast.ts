import type { AliasedSelector, Constant, QualifiedName, Relation, Term, TypeAst } from './ast.ts';

export type SchemaStatement =
  | CreateKeyspace
  | AlterKeyspace
  | DropKeyspace
  | CreateTable
  | AlterTable
  | CreateType
  | AlterType
  | CreateIndex
  | CreateView
  | AlterView
  | DropObject
  | Truncate;

/** The `name = value` pairs after WITH. */
export type Properties = ReadonlyMap<string, string | ReadonlyMap<string, string>>;

export interface CreateKeyspace {
  readonly kind: 'create_keyspace';
  readonly keyspace: string;
  readonly ifNotExists: boolean;
  readonly properties: Properties;
}

export interface AlterKeyspace {
  readonly kind: 'alter_keyspace';
  readonly keyspace: string;
  readonly ifExists: boolean;
  readonly properties: Properties;
}

export interface DropKeyspace {
  readonly kind: 'drop_keyspace';
  readonly keyspace: string;
  readonly ifExists: boolean;
}

/** `MASKED WITH DEFAULT` is a call of `mask_default`. */
export interface MaskAst {
  readonly function: QualifiedName;
  readonly arguments: readonly Term[];
}

export interface ColumnDefinition {
  readonly name: string;
  readonly type: TypeAst;
  readonly static: boolean;
  readonly mask: MaskAst | null;
}

export interface PrimaryKey {
  readonly partition: readonly string[];
  readonly clustering: readonly string[];
}

export interface ClusteringOrder {
  readonly column: string;
  readonly descending: boolean;
}

/** What tables and views declare alike. */
export interface TableLayout {
  /** Every PRIMARY KEY that was declared; a valid statement has one. */
  readonly primaryKeys: readonly PrimaryKey[];
  readonly clusteringOrder: readonly ClusteringOrder[];
  readonly properties: Properties;
}

export interface CreateTable extends TableLayout {
  readonly kind: 'create_table';
  readonly name: QualifiedName;
  readonly ifNotExists: boolean;
  readonly columns: readonly ColumnDefinition[];
}

export interface Rename {
  readonly from: string;
  readonly to: string;
}

export type TableChange =
  | { readonly kind: 'add'; readonly ifNotExists: boolean; readonly columns: readonly ColumnDefinition[] }
  | {
      readonly kind: 'drop';
      readonly ifExists: boolean;
      readonly columns: readonly string[];
      readonly timestamp: Constant | null;
    }
  | { readonly kind: 'rename'; readonly ifExists: boolean; readonly renames: readonly Rename[] }
  | { readonly kind: 'mask'; readonly ifExists: boolean; readonly column: string; readonly mask: MaskAst | null }
  | { readonly kind: 'options'; readonly properties: Properties };

export interface AlterTable {
  readonly kind: 'alter_table';
  readonly name: QualifiedName;
  readonly ifExists: boolean;
  readonly change: TableChange;
}

export interface FieldDefinition {
  readonly name: string;
  readonly type: TypeAst;
}

export interface CreateType {
  readonly kind: 'create_type';
  readonly name: QualifiedName;
  readonly ifNotExists: boolean;
  readonly fields: readonly FieldDefinition[];
}

export interface AlterType {
  readonly kind: 'alter_type';
  readonly name: QualifiedName;
  readonly ifExists: boolean;
  readonly change:
    | { readonly kind: 'add'; readonly ifNotExists: boolean; readonly field: FieldDefinition }
    | { readonly kind: 'rename'; readonly ifExists: boolean; readonly renames: readonly Rename[] };
}

export interface IndexTarget {
  readonly column: string;
  readonly part: 'simple' | 'full' | 'values' | 'keys' | 'entries';
}

export interface CreateIndex {
  readonly kind: 'create_index';
  readonly indexName: QualifiedName | null;
  readonly table: QualifiedName;
  readonly ifNotExists: boolean;
  readonly custom: boolean;
  readonly targets: readonly IndexTarget[];
  /** The class after USING. */
  readonly using: string | null;
  readonly properties: Properties;
}

export interface CreateView extends TableLayout {
  readonly kind: 'create_view';
  readonly name: QualifiedName;
  readonly ifNotExists: boolean;
  readonly baseTable: QualifiedName;
  /** Empty for `*`. */
  readonly selectors: readonly AliasedSelector[];
  readonly where: readonly Relation[];
}

export interface AlterView {
  readonly kind: 'alter_view';
  readonly name: QualifiedName;
  readonly ifExists: boolean;
  readonly properties: Properties;
}

export interface DropObject {
  readonly kind: 'drop_table' | 'drop_type' | 'drop_index' | 'drop_view';
  readonly name: QualifiedName;
  readonly ifExists: boolean;
}

export interface Truncate {
  readonly kind: 'truncate';
  readonly name: QualifiedName;
}

export type DescribeSubject =
  | { readonly kind: 'cluster' | 'keyspaces' | 'tables' | 'types' | 'functions' | 'aggregates' }
  | { readonly kind: 'schema'; readonly full: boolean }
  | { readonly kind: 'keyspace'; readonly name: string | null; readonly only: boolean }
  | {
      readonly kind: 'table' | 'index' | 'view' | 'type' | 'function' | 'aggregate' | 'any';
      readonly name: QualifiedName;
    };

export interface DescribeStatement {
  readonly kind: 'describe';
  readonly subject: DescribeSubject;
  readonly withInternals: boolean;
}
