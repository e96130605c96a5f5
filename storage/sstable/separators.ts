import { compareHalves, type KeyWindow, type PartitionKey } from '../rows/keys.ts';
import { compareBytes, type Output, type Page, readSize, sizeWidth } from '../rows/output.ts';

/** Says where a block or an SSTable begins: at a partition or, if `entry` is given, at an entry within it. */
export function writeSeparator(out: Output, partition: PartitionKey, entry: KeyWindow | null): void {
  out.i64(partition.high, partition.low);
  out.sized(partition.key);
  out.u8(entry === null ? 0 : 1);
  if (entry !== null) out.sizedRange(entry, entry.keyStart, entry.keyEnd);
}

/** A sorted list of separators. It is the partition index and the row index at once. */
export class Separators {
  private readonly starts: Int32Array;
  /** The high halves of the tokens, close together, since they decide almost every comparison. */
  private readonly highs: Int32Array;
  readonly end: number;

  constructor(
    private readonly page: Page,
    start: number,
    readonly count: number,
  ) {
    this.starts = new Int32Array(count);
    this.highs = new Int32Array(count);
    let at = start;
    for (let index = 0; index < count; index++) {
      this.starts[index] = at;
      this.highs[index] = page.view.getInt32(at + 4, true);
      at = this.skipSized(at + 8);
      at = page.bytes[at] === 0 ? at + 1 : this.skipSized(at + 1);
    }
    this.end = at;
  }

  /** The last one at or before the row with key `row`, or before all rows if that is null. -1 if there is none. */
  locate(high: number, low: number, key: Uint8Array, start: number, end: number, row: Uint8Array | null): number {
    const { highs } = this;
    let first = -1;
    for (let last = this.count - 1; first < last; ) {
      const middle = (first + last + 1) >> 1;
      const found = highs[middle];
      if (found < high || (found === high && this.compareTied(middle, low, key, start, end, row) <= 0)) first = middle;
      else last = middle - 1;
    }
    return first;
  }

  private compareTied(
    index: number,
    low: number,
    key: Uint8Array,
    start: number,
    end: number,
    row: Uint8Array | null,
  ): number {
    const at = this.starts[index];
    const order =
      compareHalves(0, this.page.view.getInt32(at, true), 0, low) || this.compareSized(at + 8, key, start, end);
    const withinAt = this.skipSized(at + 8);
    if (order !== 0 || this.page.bytes[withinAt] === 0) return order;
    return row === null ? 1 : this.compareSized(withinAt + 1, row, 0, row.length);
  }

  private compareSized(at: number, key: Uint8Array, start: number, end: number): number {
    const size = readSize(this.page.view, at);
    return compareBytes(this.page.bytes, at + sizeWidth(size), at + sizeWidth(size) + size, key, start, end);
  }

  private skipSized(at: number): number {
    const size = readSize(this.page.view, at);
    return at + sizeWidth(size) + size;
  }
}
