import type { PartitionKey } from '../../cql/rows/source.ts';
import type { RowReader } from '../../storage/rows/row-reader.ts';
import type { MergedPartition } from '../../storage/scan/merger.ts';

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

/** An index or a view: a function from the live rows of a table to entries. */
export interface Derivation {
  /** The id of the table that holds the entries. */
  readonly id: number;
  /** `row` is null for the partition's static row, which is live. */
  derive(partition: MergedPartition, row: RowReader | null, add: (entry: Entry) => void): void;
}
