import type { PartitionKey } from '../../cql/rows/source.ts';
import type { RowReader } from '../../storage/rows/row-reader.ts';
import type { MergedPartition } from '../../storage/scan/merger.ts';
import type { WrittenCells } from './written-cells.ts';

/** A row of an index or a view. It is kept in the shard of its base row, and written in the same log record. */
export interface Entry {
  readonly tableId: number;
  readonly partition: PartitionKey;
  readonly key: Uint8Array;
  readonly note: Uint8Array | null;
  readonly value: Uint8Array;
  /** In seconds; 0 is never. */
  readonly expiresAt: number;
}

export interface Entries {
  add(entry: Entry): void;
  /** Notes a row that would have an entry, if its key were not too long. */
  leaveOut(reason: string): void;
}

/** Gives the entries of a live row. `row` is null for the partition's static row. */
export type Derive = (partition: MergedPartition, row: RowReader | null, entries: Entries) => void;

/** An index or a view: a function from the live rows of a table to entries. */
export interface Derivation {
  /** The id of the table that holds the entries. */
  readonly id: number;
  readonly derive: Derive;
  /** For the rows before one write, and then after it: at least the entries that it may change. Null if there are none. */
  narrowedTo(written: WrittenCells): Derive | null;
}
