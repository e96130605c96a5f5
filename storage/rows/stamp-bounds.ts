import type { Deletion } from './deletion.ts';
import { approximate, compareHalves, type Int64 } from './keys.ts';
import { emptyStamp, ROW_DELETED, ROW_INSERTED, ROW_IRREGULAR, type Stamp } from './row-format.ts';
import type { RowReader } from './row-reader.ts';

const stamp = emptyStamp();

/** Bounds on the times in a set of rows and deletions, live or dead. */
export class StampBounds {
  oldestTimestamp = Number.POSITIVE_INFINITY;
  /** Of all that is deleted or expires: when the last was written, and when the last ends. */
  mortalWrittenAt = 0;
  mortalEndsAt = 0;
  private newestHigh = -0x8000_0000;
  private newestLow = 0;

  get newestTimestamp(): Int64 {
    return { high: this.newestHigh, low: this.newestLow };
  }

  /** Says whether anything in the row lives for ever. */
  addRow(row: RowReader): boolean {
    if (row.isBoundary) {
      this.addDeletion(row.deletionBeside(true));
      return false;
    }
    if (row.flags & ROW_DELETED) this.addDeletion(row.deletion());
    const isRegular = !(row.flags & ROW_IRREGULAR);
    let lasts =
      ((row.flags & ROW_INSERTED) !== 0 || (isRegular && row.hasCells)) && this.addStamp(row.readStamp(stamp));
    if (isRegular) return lasts;
    row.restart();
    while (row.advance()) lasts = this.addStamp(row.readCellStamp(stamp)) || lasts;
    row.restart();
    return lasts;
  }

  addDeletion(deletion: Deletion | null): void {
    if (deletion !== null)
      this.addStamp({ high: deletion.high, low: deletion.low, ttl: 0, expiresAt: deletion.deletedAt });
  }

  private addStamp({ high, low, ttl, expiresAt }: Stamp): boolean {
    this.oldestTimestamp = Math.min(this.oldestTimestamp, approximate(high, low));
    if (compareHalves(high, low, this.newestHigh, this.newestLow) > 0) {
      this.newestHigh = high;
      this.newestLow = low;
    }
    if (expiresAt === 0) return true;
    this.mortalWrittenAt = Math.max(this.mortalWrittenAt, expiresAt - ttl);
    this.mortalEndsAt = Math.max(this.mortalEndsAt, expiresAt);
    return false;
  }
}
