import type { Int64 } from '../bytes/int64.ts';
import type { Eventually } from '../eventually.ts';
import type { Index, Table } from '../schema/model.ts';

// How a plan reads rows. The storage engine has these shapes without knowing CQL.
// Partitions and rows are windows onto reused buffers: copy what must outlive the call.

/** A serialized partition key with its token. Partitions sort by token, then by unsigned bytes. */
export interface PartitionKey extends Int64 {
  readonly key: Uint8Array;
}

export interface PartitionRange {
  /** Included. An empty `key` stands before every partition of its token. */
  readonly from: PartitionKey;
  /** The last token included. */
  readonly through: Int64;
}

/**
 * The rows whose encoded clustering is at or after `start` and before `end`. No component of a clustering key begins
 * with 0x00 or 0xff, so a prefix followed by 0xff stands after every key with that prefix.
 */
export interface Slice {
  readonly start: Uint8Array;
  readonly end: Uint8Array;
}

export const ALL_ROWS: readonly Slice[] = [{ start: new Uint8Array(0), end: Uint8Array.of(0xff) }];

/** Valid until `endPartition` returns. `high` and `low` are its token. */
export interface StoredPartition extends Int64 {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  readonly keyStart: number;
  readonly keyEnd: number;
  /** Null unless a static cell is live. */
  readonly staticRow: StoredRow | null;
  /** In a scan of a shard's `latest` rows: the newest of all that it has met in this partition, live or dead. */
  newestTimestamp?(): Int64;
}

/** A live row, and a cursor over its live cells. Every offset is into `bytes`, which `view` covers too. */
export interface StoredRow {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  /** The encoded clustering. */
  readonly keyStart: number;
  readonly keyEnd: number;
  /** The note written with the key: the original bytes that its encoding loses. Often empty. */
  readonly keyNoteStart: number;
  readonly keyNoteEnd: number;
  /** The size of its key, paths and values, for metering. */
  readonly payloadBytes: number;

  /** Moves to the first live cell of a column, if it has one. Ascending ids are fastest; any order is linear. */
  seekColumn(columnId: number): boolean;
  /** Moves to the next live cell of the same column, in path order. */
  nextCell(): boolean;

  readonly valueStart: number;
  readonly valueEnd: number;
  /** Which element or field the cell is. */
  readonly pathStart: number;
  readonly pathEnd: number;
  /** As the key's note, for the path. */
  readonly pathNoteStart: number;
  readonly pathNoteEnd: number;
  cellTimestamp(): Int64;
  /** In seconds since 1970; 0 if the cell has no TTL. */
  cellExpiresAt(): number;
}

export const CONTINUE = 0;
export const NEXT_PARTITION = 1;
export const STOP = 2;
export type Step = typeof CONTINUE | typeof NEXT_PARTITION | typeof STOP;

/** Sees each event once and in order, from one snapshot, however often the scan waits for the store. */
export interface RowVisitor {
  /** Returns the slices to read, ascending and disjoint even when reversed. The partition may prove to be empty. */
  beginPartition(partition: StoredPartition): readonly Slice[];
  row(row: StoredRow): Step;
  /** Not called once `row` has said STOP. */
  endPartition(): Step;
  /**
   * Asked every few milliseconds of a long scan, also while it meets only dead rows. True ends the scan at once. The
   * partition's rows that have not been shown lie at or after `rest`, or before it if reversed; null if there are none.
   */
  shouldStop?(partition: StoredPartition, rest: Uint8Array | null): boolean;
}

export interface Scan {
  readonly table: Table;
  /** Keys are visited in the order given; a range in token order. */
  readonly partitions: readonly PartitionKey[] | PartitionRange;
  /** Reverses the rows within each partition. */
  readonly reversed: boolean;
  readonly nowSeconds: number;
  /** Lets the source skip rows that cannot match. It may still offer some, so the visitor tests every restriction. */
  readonly lookup: IndexLookup | null;
}

export type IndexLookup = TermLookup | NearestLookup;

export interface TermLookup {
  readonly kind: 'term';
  readonly index: Index;
  /** Bounds on what the index targets: the value, an element or a key. Equality is the same bound twice. */
  readonly lower: IndexBound | null;
  readonly upper: IndexBound | null;
  /** For an index on entries: the key, whose value the bounds are about. */
  readonly mapKey: Uint8Array | null;
}

export interface IndexBound {
  readonly value: Uint8Array;
  readonly inclusive: boolean;
}

/** Offers the rows of about the `count` nearest vectors, in the table's order. A larger count offers more. */
export interface NearestLookup {
  readonly kind: 'nearest';
  readonly index: Index;
  readonly vector: Uint8Array;
  readonly count: number;
  /**
   * Set by the source, one for each part of it that left rows out: those rows are no nearer than this vector. Null if
   * that is not known. Empty if it offered every row.
   */
  horizons: readonly (Uint8Array | null)[];
}

export interface RowSource {
  scan(scan: Scan, visitor: RowVisitor): Eventually<void>;
}
