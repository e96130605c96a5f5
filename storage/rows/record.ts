import { DELETION_BYTES, type Deletion, readDeletion } from './deletion.ts';
import type { PartitionWindow, Slice } from './keys.ts';
import { EMPTY_PAGE, type Page, readSize, sizeWidth } from './output.ts';
import { RowReader } from './row-reader.ts';

// A log record is a list of these operations. Each of the others belongs to the last PARTITION before it.

export const PARTITION = 1;
/** A partition's head is a row with an empty key: its cells are the static ones, and its deletion is the partition's. */
export const HEAD = 2;
export const ROW = 3;
export const RANGE_DELETION = 4;

/** Steps through a record. As a window, it shows the current partition. */
export class RecordReader implements PartitionWindow {
  bytes: Uint8Array = EMPTY_PAGE.bytes;
  view: DataView = EMPTY_PAGE.view;
  tableId = 0;
  high = 0;
  low = 0;
  keyStart = 0;
  keyEnd = 0;
  /** After HEAD or ROW. */
  readonly row = new RowReader();

  private bodyAt = 0;
  private next = 0;
  private end = 0;

  open(page: Page, start: number, end: number): void {
    this.bytes = page.bytes;
    this.view = page.view;
    this.next = start;
    this.end = end;
  }

  /** The next operation, or 0 at the end. */
  advance(): number {
    if (this.next >= this.end) return 0;
    const { view } = this;
    const operation = view.getUint8(this.next);
    const at = this.next + 5;
    this.bodyAt = at;
    this.next = at + view.getInt32(at - 4, true);
    if (operation === PARTITION) {
      this.tableId = view.getInt32(at, true);
      this.low = view.getInt32(at + 4, true);
      this.high = view.getInt32(at + 8, true);
      this.keyStart = at + 12;
      this.keyEnd = this.next;
    } else if (operation !== RANGE_DELETION) {
      this.row.open(this, at, this.next);
    }
    return operation;
  }

  /** After RANGE_DELETION. */
  deletion(): Deletion {
    return readDeletion(this.view, this.bodyAt);
  }

  /** After RANGE_DELETION: a copy of its bounds. */
  slice(): Slice {
    const startSize = readSize(this.view, this.bodyAt + DELETION_BYTES);
    const at = this.bodyAt + DELETION_BYTES + sizeWidth(startSize);
    return { start: this.bytes.slice(at, at + startSize), end: this.bytes.slice(at + startSize, this.next) };
  }
}
