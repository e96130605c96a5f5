import { type Deletion, writeDeletion } from './deletion.ts';
import { type Int64, NO_KEY, type PartitionKey, type Slice } from './keys.ts';
import { compareBytes, Output } from './output.ts';
import { compareCells, comparePlaces, Reconciler } from './reconcile.ts';
import { HEAD, PARTITION, RANGE_DELETION, ROW } from './record.ts';
import { emptyStamp, MAX_COLUMN_ID, type Stamp } from './row-format.ts';
import { RowReader } from './row-reader.ts';
import { RowWriter } from './row-writer.ts';

const LAST_SECOND = 0xffff_ffff;

/** Writes one log record. Call `stamp` and `partition`, then any deletions and rows; each may be repeated. */
export class RecordBuilder {
  private readonly out = new Output();
  private readonly writer = new RowWriter(this.out);
  private readonly live = emptyStamp();
  private readonly dead = emptyStamp();
  private readonly cleared = emptyStamp();
  private endedPayloadBytes = 0;
  /** Where the body of the open operation starts, or -1. */
  private bodyAt = -1;
  private inRow = false;
  private lastColumnId = -1;
  private lastPathStart = 0;
  private lastPathEnd = 0;
  private needsSorting = false;

  get payloadBytes(): number {
    return this.endedPayloadBytes + (this.inRow ? this.writer.payloadBytes : 0);
  }

  stamp({ high, low }: Int64, nowSeconds: number, ttlSeconds: number): void {
    this.endOperation();
    const { live, dead, cleared } = this;
    live.high = dead.high = high;
    live.low = dead.low = low;
    live.ttl = ttlSeconds;
    live.expiresAt = ttlSeconds > 0 ? Math.min(Math.max(nowSeconds + ttlSeconds, 1), LAST_SECOND) : 0;
    dead.expiresAt = cleared.expiresAt = Math.max(nowSeconds, 1);
    cleared.high = low === 0 ? (high - 1) | 0 : high;
    cleared.low = (low - 1) | 0;
  }

  partition(tableId: number, { high, low, key }: PartitionKey): void {
    this.beginOperation(PARTITION);
    this.out.i32(tableId);
    this.out.i64(high, low);
    this.out.raw(key);
    this.endedPayloadBytes += key.length;
  }

  deletePartition(): void {
    this.beginRow(HEAD, NO_KEY, null, false, this.deletion());
  }

  deleteRange({ start, end }: Slice): void {
    this.beginOperation(RANGE_DELETION);
    writeDeletion(this.out, this.deletion());
    this.out.sized(start);
    this.out.raw(end);
    this.endedPayloadBytes += start.length + end.length;
  }

  deleteRow(key: Uint8Array): void {
    this.beginRow(ROW, key, null, false, this.deletion());
  }

  row(key: Uint8Array, note: Uint8Array | null, inserted: boolean): void {
    this.beginRow(ROW, key, note, inserted, null);
  }

  staticRow(): void {
    this.beginRow(HEAD, NO_KEY, null, false, null);
  }

  cell(columnId: number, value: Uint8Array | null): void {
    this.writeCell(columnId, value === null ? this.dead : this.live, NO_KEY, NO_KEY, value);
    // This tombstone would hide any element that follows with the same stamp.
    if (value === null) this.lastPathEnd = -1;
  }

  element(columnId: number, path: Uint8Array, note: Uint8Array | null, value: Uint8Array | null): void {
    this.writeCell(columnId, value === null ? this.dead : this.live, path, note ?? NO_KEY, value);
  }

  clearElements(columnId: number): void {
    this.writeCell(columnId, this.cleared, NO_KEY, NO_KEY, null);
  }

  encode(): Uint8Array {
    return this.finish().peek().slice();
  }

  append(encoded: Uint8Array): void {
    this.endOperation();
    this.out.raw(encoded);
  }

  /** The record so far. More may be added afterwards. */
  finish(): Output {
    this.endOperation();
    return this.out;
  }

  clear(): void {
    this.out.clear();
    this.bodyAt = -1;
    this.inRow = false;
    this.endedPayloadBytes = 0;
  }

  private deletion(): Deletion {
    return { high: this.dead.high, low: this.dead.low, deletedAt: this.dead.expiresAt };
  }

  private beginOperation(operation: number): void {
    this.endOperation();
    const at = this.out.reserve(5);
    this.out.bytes[at] = operation;
    this.bodyAt = at + 5;
  }

  private endOperation(): void {
    if (this.bodyAt < 0) return;
    if (this.inRow) {
      this.writer.end();
      this.endedPayloadBytes += this.writer.payloadBytes;
      this.inRow = false;
      if (this.needsSorting) sortCells(this.out, this.bodyAt);
    }
    this.out.view.setInt32(this.bodyAt - 4, this.out.length - this.bodyAt, true);
    this.bodyAt = -1;
  }

  private beginRow(
    operation: number,
    key: Uint8Array,
    note: Uint8Array | null,
    inserted: boolean,
    deletion: Deletion | null,
  ): void {
    this.beginOperation(operation);
    this.out.sized(key);
    this.writer.flags(key.length, note !== null);
    if (note !== null) this.out.sized(note);
    this.writer.header(this.live, inserted, deletion);
    this.inRow = true;
    this.lastColumnId = -1;
    this.needsSorting = false;
  }

  private writeCell(
    columnId: number,
    stamp: Stamp,
    path: Uint8Array,
    note: Uint8Array,
    value: Uint8Array | null,
  ): void {
    if (!this.inRow || columnId > MAX_COLUMN_ID) throw new Error(`No place for a cell of column ${columnId}`);
    const { out } = this;
    if (columnId <= this.lastColumnId && !this.followsLastPath(columnId, path)) this.needsSorting = true;
    this.writer.cell(columnId, stamp, value === null, path.length, note.length, value === null ? 0 : value.length);
    if (path.length > 0) out.sized(path);
    this.lastColumnId = columnId;
    this.lastPathStart = out.length - path.length;
    this.lastPathEnd = out.length;
    if (note.length > 0) out.sized(note);
    if (value !== null) out.raw(value);
  }

  private followsLastPath(columnId: number, path: Uint8Array): boolean {
    return (
      columnId === this.lastColumnId &&
      this.lastPathEnd >= 0 &&
      compareBytes(this.out.bytes, this.lastPathStart, this.lastPathEnd, path, 0, path.length) < 0
    );
  }
}

const first = new RowReader();
const second = new RowReader();
const sorted = new Output();
const reconciler = new Reconciler();

/** Rewrites the row that ends `out` with its cells in order, and only the winner in each place. */
function sortCells(out: Output, rowAt: number): void {
  first.open(out, rowAt, out.length);
  second.open(out, rowAt, out.length);
  const starts: number[] = [];
  for (let at = first.valueEnd; first.advance(); at = first.valueEnd) starts.push(at);
  sorted.clear();
  sorted.range(out, rowAt, starts[0]);
  starts.sort((a, b) => {
    first.openCell(a);
    second.openCell(b);
    return comparePlaces(first, second) || compareCells(second, first);
  });
  for (const start of starts) {
    first.openCell(start);
    sorted.range(out, start, first.valueEnd);
  }
  first.open(sorted, 0, sorted.length);
  reconciler.versions[0] = first;
  const row = reconciler.merge(1, null) ?? first;
  out.length = rowAt;
  out.range(row, row.start, row.end);
}
