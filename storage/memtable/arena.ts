import type { Int64 } from '../rows/keys.ts';
import { compareBytes, Output, type Page, readSize, sizeWidth } from '../rows/output.ts';
import type { RowReader } from '../rows/row-reader.ts';

// A partition is: token low, key length, key.
const PARTITION_KEY = 8;
// A version is: sequence number, previous, older, row length, row.
const VERSION_PREVIOUS = 4;
const VERSION_OLDER = 8;
const VERSION_LENGTH = 12;
const VERSION_ROW = 16;

export const NONE = 0;

/**
 * The bytes of a memtable, named by their offsets, so that the garbage collector sees one object for millions of rows.
 * Nothing in it ever changes, which is what gives a reader its snapshot.
 *
 * Each write to a row adds a version. `previous` is the version that it replaced, for readers of an earlier snapshot.
 * `older` continues the row: a version that was too large to be worth merging into this one.
 */
export class Arena extends Output {
  constructor(expectedBytes: number) {
    super(expectedBytes);
    this.reserve(4);
  }

  addPartition(token: Int64, key: Page, keyStart: number, keyEnd: number): number {
    const partition = this.length;
    this.i32(token.low);
    this.i32(keyEnd - keyStart);
    this.range(key, keyStart, keyEnd);
    return partition;
  }

  tokenLow(partition: number): number {
    return this.view.getInt32(partition, true);
  }

  keyStart(partition: number): number {
    return partition + PARTITION_KEY;
  }

  keyEnd(partition: number): number {
    return partition + PARTITION_KEY + this.view.getInt32(partition + 4, true);
  }

  addVersion(sequence: number, previous: number, older: number, row: RowReader): number {
    const version = this.reserve(VERSION_ROW);
    this.view.setInt32(version, sequence, true);
    this.view.setInt32(version + VERSION_PREVIOUS, previous, true);
    this.view.setInt32(version + VERSION_OLDER, older, true);
    this.view.setInt32(version + VERSION_LENGTH, row.end - row.start, true);
    this.range(row, row.start, row.end);
    return version;
  }

  /** The version that a reader of writes through `sequence` sees. */
  asOf(newest: number, sequence: number): number {
    let version = newest;
    while (version !== NONE && this.view.getInt32(version, true) > sequence) {
      version = this.view.getInt32(version + VERSION_PREVIOUS, true);
    }
    return version;
  }

  older(version: number): number {
    return this.view.getInt32(version + VERSION_OLDER, true);
  }

  rowBytes(version: number): number {
    return this.view.getInt32(version + VERSION_LENGTH, true);
  }

  openRow(version: number, into: RowReader): RowReader {
    into.open(this, version + VERSION_ROW, version + VERSION_ROW + this.rowBytes(version));
    return into;
  }

  compareRowKey(version: number, key: Uint8Array, start: number, end: number): number {
    const size = readSize(this.view, version + VERSION_ROW);
    const at = version + VERSION_ROW + sizeWidth(size);
    return compareBytes(this.bytes, at, at + size, key, start, end);
  }
}
