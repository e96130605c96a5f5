import type { Deletion } from './deletion.ts';
import { approximate, compareHalves, type Int64 } from './keys.ts';
import { emptyStamp, ROW_DELETED, ROW_IRREGULAR, type Stamp } from './row-format.ts';
import type { RowReader } from './row-reader.ts';

const NEVER = 0xffff_ffff;
const stamp = emptyStamp();

/** Bounds on the times in a set of rows and deletions, live or dead. */
export class StampBounds {
  oldestTimestamp = Number.POSITIVE_INFINITY;
  /** The second from which none of it is live. */
  endsAt = 0;
  private newestHigh = -0x8000_0000;
  private newestLow = 0;

  get newestTimestamp(): Int64 {
    return { high: this.newestHigh, low: this.newestLow };
  }

  addRow(row: RowReader): void {
    if (row.isBoundary) {
      this.addDeletion(row.deletionBeside(true));
      return;
    }
    this.addStamp(row.readStamp(stamp));
    if (row.flags & ROW_DELETED) this.addDeletion(row.deletion());
    if (!(row.flags & ROW_IRREGULAR)) return;
    row.restart();
    while (row.advance()) this.addStamp(row.readCellStamp(stamp));
    row.restart();
  }

  addDeletion(deletion: Deletion | null): void {
    if (deletion !== null) this.add(deletion.high, deletion.low, deletion.deletedAt);
  }

  private addStamp({ high, low, expiresAt }: Stamp): void {
    this.add(high, low, expiresAt === 0 ? NEVER : expiresAt);
  }

  private add(high: number, low: number, endsAt: number): void {
    this.oldestTimestamp = Math.min(this.oldestTimestamp, approximate(high, low));
    this.endsAt = Math.max(this.endsAt, endsAt);
    if (compareHalves(high, low, this.newestHigh, this.newestLow) <= 0) return;
    this.newestHigh = high;
    this.newestLow = low;
  }
}
