import type { DroppedColumns } from '../rows/reconcile.ts';
import type { AttachmentBuilder } from '../sstable/sstable-builder.ts';

/** What a flush or compaction must know of a table's schema. */
export interface TableRules {
  /** How long a deletion is kept, for writes with older timestamps that arrive late. */
  readonly graceSeconds: number;
  readonly dropped: DroppedColumns | null;
  /** New builders, for one SSTable. */
  attachments(): Record<string, AttachmentBuilder>;
}

/** The rules in force now, or null for a table whose rows are gone for good. */
export type SchemaRules = (tableId: number) => TableRules | null;
