import { pageOf } from '../rows/output.ts';
import type { Cached } from './cache.ts';
import type { Extent } from './reference.ts';
import { Separators } from './separators.ts';

/** Scans fetch the blocks that start within one such stretch of the SSTable together. */
const SEGMENT_BYTES = 512 * 1024;

/** Says which block holds a key, and where each block is. */
export class SSTableIndex implements Cached {
  readonly version: number;
  readonly blockCount: number;
  readonly separators: Separators;
  readonly filter: Uint8Array;
  readonly sizeBytes: number;
  used = true;
  private readonly offsets: DataView;

  constructor(plain: Uint8Array) {
    const page = pageOf(plain);
    this.version = page.bytes[0];
    this.blockCount = page.view.getInt32(1, true);
    this.offsets = pageOf(page.bytes.subarray(5, 5 + (this.blockCount + 1) * 4)).view;
    this.separators = new Separators(page, 5 + this.offsets.byteLength, this.blockCount);
    this.filter = page.bytes.subarray(this.separators.end);
    this.sizeBytes = plain.length + this.blockCount * 8;
  }

  /** Where a block's frame starts, and the one before it ends. */
  offset(block: number): number {
    return this.offsets.getUint32(block * 4, true);
  }

  segmentNumber(block: number): number {
    return Math.floor(this.offset(block) / SEGMENT_BYTES);
  }

  /** The blocks that share a segment with this one. */
  segmentOf(block: number): Extent {
    const segment = this.segmentNumber(block);
    let [first, end] = [block, block + 1];
    while (first > 0 && this.segmentNumber(first - 1) === segment) first--;
    while (end < this.blockCount && this.segmentNumber(end) === segment) end++;
    return [first, end];
  }
}
