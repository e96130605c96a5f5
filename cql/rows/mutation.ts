import type { Int64 } from '../bytes/int64.ts';
import type { PartitionKey, Slice } from './source.ts';

/**
 * How a plan writes: results, never operations, so applying a mutation twice changes nothing. Bytes are copied at once.
 * Call `stamp` and `partition`, then any deletions and rows; each may be repeated. A row's cells may come in any order,
 * though ascending by column id and path is fastest, and two for the same place are reconciled as any two writes are.
 */
export interface Mutation {
  /** For all that follows; it ends the current row. A TTL of 0 is none. */
  stamp(timestamp: Int64, nowSeconds: number, ttlSeconds: number): void;
  partition(tableId: number, key: PartitionKey): void;
  deletePartition(): void;
  deleteRange(slice: Slice): void;
  deleteRow(clustering: Uint8Array): void;

  /** `inserted` keeps the row alive without cells, as INSERT does. */
  row(clustering: Uint8Array, note: Uint8Array | null, inserted: boolean): void;
  staticRow(): void;
  /** Null deletes the cell; for a column of many cells, all of them. */
  cell(columnId: number, value: Uint8Array | null): void;
  /** One element or field. The path is not empty. Null deletes it. */
  element(columnId: number, path: Uint8Array, note: Uint8Array | null, value: Uint8Array | null): void;
  /** Deletes the elements older than this stamp, to make way for those written with it. */
  clearElements(columnId: number): void;

  /** The size of the keys, paths and values so far, for metering. */
  readonly payloadBytes: number;
}
