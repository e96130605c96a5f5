import { int64FromBigInt, MAX_INT64 } from '../../cql/bytes/int64.ts';
import { derived, tableNamed, viewsOf } from '../../cql/schema/lookup.ts';
import { type Column, FIRST_TABLE_ID, type Index, type Keyspace, type Table } from '../../cql/schema/model.ts';
import type { TableRules } from '../../storage/engine/rules.ts';
import type { DroppedColumns } from '../../storage/rows/reconcile.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import type { Derivation } from '../derived/derivation.ts';
import { IndexDerivation } from '../derived/index-derivation.ts';
import { VectorAttachmentBuilder } from '../derived/vector-attachment.ts';
import { ViewDerivation } from '../derived/view-derivation.ts';

/** What must be done for a table beside storing its rows. */
export interface TableUpkeep {
  readonly table: Table;
  readonly hidden: DroppedColumns | null;
  readonly derivations: readonly Derivation[];
  readonly hasViews: boolean;
}

/** The cells that no read sees. Those of a column that is absent now stay stored if they are newer than its drop. */
export const hiddenCells = derived((table: Table): DroppedColumns | null => droppedCells(table, true));

/** What one version of a keyspace's schema means for its stored rows. */
export class KeyspaceRules {
  /** For each index and view, the id of its base table. */
  readonly baseIds = new Map<number, number>();
  private readonly tables = new Map<number, Table>();
  private readonly upkeeps = new Map<number, TableUpkeep>();

  constructor(private readonly keyspace: Keyspace) {
    for (const table of keyspace.tables) {
      if (table.view === null) this.tables.set(table.id, table);
      else this.baseIds.set(table.id, (tableNamed(keyspace, table.view.baseTable) as Table).id);
      for (const { id } of table.indexes) this.baseIds.set(id, table.id);
    }
  }

  /** Whether a table, index or view of the other schema is gone from this one. */
  lacksSomeOf(other: KeyspaceRules): boolean {
    return [...other.tables.keys(), ...other.baseIds.keys()].some(
      (id) => !this.tables.has(id) && !this.baseIds.has(id),
    );
  }

  upkeepOf(tableId: number): TableUpkeep | undefined {
    const table = this.tables.get(tableId);
    if (table === undefined) return undefined;
    const upkeep = this.upkeeps.get(tableId) ?? this.planUpkeep(table);
    this.upkeeps.set(tableId, upkeep);
    return upkeep;
  }

  /** Hidden tables, indexes and views take only the shard's own timestamps, so no late write calls for grace. */
  storageRules(tableId: number, isBuilding: boolean, runtime: Runtime): TableRules | null {
    const table = this.tables.get(tableId);
    if (table === undefined) {
      const isFromNewerSchema = tableId >= this.keyspace.nextId;
      if (tableId >= FIRST_TABLE_ID && !isFromNewerSchema && !this.baseIds.has(tableId)) return null;
      return { graceSeconds: isBuilding || isFromNewerSchema ? Infinity : 0, dropped: null, attachments: () => ({}) };
    }
    const vectorIndexes = table.indexes.filter((index) => isOnVector(table, index));
    return {
      graceSeconds: table.options.gc_grace_seconds,
      dropped: droppedCells(table, false),
      attachments: () =>
        Object.fromEntries(
          vectorIndexes.map((index) => [index.id, new VectorAttachmentBuilder(index, columnOf(table, index), runtime)]),
        ),
    };
  }

  private planUpkeep(table: Table): TableUpkeep {
    const views = viewsOf(this.keyspace, table).map((view) => new ViewDerivation(this.keyspace, table, view));
    const indexes = table.indexes
      .filter((index) => !isOnVector(table, index))
      .map((index) => new IndexDerivation(table, index, columnOf(table, index)));
    return { table, hidden: hiddenCells(table), derivations: [...indexes, ...views], hasViews: views.length > 0 };
  }
}

export const rulesOf = derived((keyspace: Keyspace) => new KeyspaceRules(keyspace));

function columnOf(table: Table, index: Index): Column {
  return table.columns.find(({ id }) => id === index.columnId) as Column;
}

function isOnVector(table: Table, index: Index): boolean {
  return index.kind === 'storage_attached' && columnOf(table, index).type.kind === 'vector';
}

function droppedCells({ droppedColumns, columns }: Table, hidesAbsent: boolean): DroppedColumns | null {
  if (droppedColumns.length === 0) return null;
  const present = new Set(columns.map(({ id }) => id));
  return new Map(
    droppedColumns.map(({ column, timestamp }) => [
      column.id,
      hidesAbsent && !present.has(column.id) ? MAX_INT64 : int64FromBigInt(BigInt(timestamp)),
    ]),
  );
}
