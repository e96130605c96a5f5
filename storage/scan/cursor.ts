import type { Deletion } from '../rows/deletion.ts';
import type { PartitionKey, PartitionWindow } from '../rows/keys.ts';
import type { RowReader } from '../rows/row-reader.ts';

// A move returns false when it must wait for the store. Await `loading`, then make the same move again.

/** The rows and boundaries that one source holds for one partition. A boundary stands before the row with its key. */
export interface EntryCursor {
  /** The current entry, unless `ended`. */
  readonly entry: RowReader;
  readonly ended: boolean;
  /** The range deletion over the stretch that leads to the current entry. */
  readonly covering: Deletion | null;
  readonly loading: Promise<void> | null;

  /** Moves to the first entry at or after `key` or, reversed, to the last one before it. */
  seek(key: Uint8Array, reversed: boolean): boolean;
  /** Moves on in the direction of the last `seek`. */
  step(): boolean;
}

/** One source's partitions of one table. As a window it shows the current partition, if `present`. */
export interface PartitionCursor extends EntryCursor, PartitionWindow {
  readonly present: boolean;
  /** Valid until the first `seek`. */
  readonly head: RowReader | null;
  /** The partition's boundaries, if this source keeps them apart from its rows. */
  readonly boundaries: EntryCursor | null;

  /** Readies it for a scan of what is durable now or, if `latest`, of every write. */
  begin(latest: boolean): void;
  /** Moves to the partition with this key or, unless `exact`, to the first one after it. */
  seekPartition(key: PartitionKey, exact: boolean): boolean;
  nextPartition(): boolean;
}
