import type { CqlType, UserType } from '../types/type.ts';

// A schema is plain, immutable data that survives JSON. A change makes new objects only for what it touches.

export interface Keyspace {
  readonly name: string;
  /** Rises with every change. Shard calls carry it. */
  readonly version: number;
  readonly replication: Readonly<Record<string, string>>;
  readonly durableWrites: boolean;
  /** Views too. */
  readonly tables: readonly Table[];
  readonly types: readonly UserType[];
  /** The next id for a table, view or index. Ids are never reused. */
  readonly nextId: number;
}

/** Ids below this belong to the hidden tables of a shard. */
export const FIRST_TABLE_ID = 16;

export interface Table {
  /** Names the stored rows within the keyspace. TRUNCATE gives the table, its indexes and its views new ids. */
  readonly id: number;
  /** The id that clients see. It never changes. */
  readonly uuid: string;
  readonly keyspace: string;
  readonly name: string;
  /** In the order of `SELECT *`: partition key, clustering, then static and regular columns, each by name. */
  readonly columns: readonly Column[];
  readonly partitionKeyCount: number;
  readonly clusteringCount: number;
  readonly droppedColumns: readonly DroppedColumn[];
  readonly indexes: readonly Index[];
  readonly options: TableOptions;
  /** Set for a materialized view, whose columns keep the ids that they have in the base table. */
  readonly view: View | null;
}

export type ColumnKind = 'partition_key' | 'clustering' | 'static' | 'regular';

export interface Column {
  /** Names the stored cells within the table. Small; a column that is dropped and added again keeps it. */
  readonly id: number;
  readonly name: string;
  readonly type: CqlType;
  readonly kind: ColumnKind;
  /** The place in the partition or clustering key; otherwise -1. */
  readonly position: number;
  readonly descending: boolean;
  readonly mask: ColumnMask | null;
}

export interface ColumnMask {
  readonly function: string;
  /** The arguments after the column itself, each as CQL text. */
  readonly arguments: readonly string[];
}

/** Cells written at or before `timestamp` (microseconds, in decimal) are gone, even if the column is added again. */
export interface DroppedColumn {
  readonly column: Column;
  readonly timestamp: string;
}

export interface Index {
  readonly id: number;
  readonly name: string;
  readonly kind: 'secondary' | 'storage_attached';
  readonly columnId: number;
  /** `simple` is a column that is no collection; `full` is a frozen collection as a whole. */
  readonly target: 'simple' | 'full' | 'values' | 'keys' | 'entries';
  readonly options: Readonly<Record<string, string>>;
}

export interface View {
  readonly baseTable: string;
  readonly includesAllColumns: boolean;
  /** The WHERE clause, as CQL text. */
  readonly where: string;
}

/** Every option has a value, under its CQL name. */
export interface TableOptions {
  readonly default_time_to_live: number;
  readonly gc_grace_seconds: number;
  readonly [name: string]: string | number | boolean | Readonly<Record<string, string>>;
}

/** The keyspaces that one tenant sees, the system's included. */
export interface Schema {
  keyspace(name: string): Keyspace | undefined;
  keyspaces(): readonly Keyspace[];
}

/** What a schema change did, as drivers are told. */
export interface SchemaEvent {
  readonly change: 'CREATED' | 'UPDATED' | 'DROPPED';
  readonly target: 'KEYSPACE' | 'TABLE' | 'TYPE';
  readonly keyspace: string;
  readonly name: string | null;
}

export function partitionKeyOf(table: Table): readonly Column[] {
  return table.columns.slice(0, table.partitionKeyCount);
}

export function clusteringOf(table: Table): readonly Column[] {
  return table.columns.slice(table.partitionKeyCount, table.partitionKeyCount + table.clusteringCount);
}
