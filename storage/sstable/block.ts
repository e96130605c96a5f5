import { compareHalves, type PartitionKey } from '../rows/keys.ts';
import { compareBytes, type Page, pageOf, readSize, sizeWidth } from '../rows/output.ts';
import type { Cached } from './cache.ts';

// A block holds items: for each partition an opening, then its entries. A partition may go on over many blocks.
// An opening is: sized partition key, flags, the range deletion in force if any, and the head if any.
export const CONTINUED = 0x01;
export const CONTINUES = 0x02;
export const COVERED = 0x04;
export const HAS_BOUNDARIES = 0x08;

/** Behind the items stand their offsets, then each partition's token and opening item, then the two counts. */
const DIRECTORY_ENTRY_BYTES = 12;

/** A decompressed block. */
export class Block implements Page, Cached {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  readonly partitionCount: number;
  used = false;
  /** Keeps the compiler from dropping reads that are made only to fetch memory early. */
  fetched = 0;

  private readonly itemCount: number;
  private readonly offsetsAt: number;
  private readonly directoryAt: number;
  private readonly firstHigh: number;
  private readonly lastHigh: number;

  constructor(plain: Uint8Array) {
    const { bytes, view } = pageOf(plain);
    this.bytes = bytes;
    this.view = view;
    this.itemCount = view.getInt32(bytes.length - 8, true);
    this.partitionCount = view.getInt32(bytes.length - 4, true);
    this.directoryAt = bytes.length - 8 - this.partitionCount * DIRECTORY_ENTRY_BYTES;
    this.offsetsAt = this.directoryAt - (this.itemCount + 1) * 4;
    this.firstHigh = this.partitionCount === 0 ? 0 : this.tokenHigh(0);
    this.lastHigh = this.partitionCount === 0 ? 0 : this.tokenHigh(this.partitionCount - 1);
  }

  get sizeBytes(): number {
    return this.bytes.length;
  }

  /** An item ends where the next one starts. */
  itemStart(item: number): number {
    return this.view.getInt32(this.offsetsAt + item * 4, true);
  }

  tokenLow(partition: number): number {
    return this.view.getInt32(this.directoryAt + partition * DIRECTORY_ENTRY_BYTES, true);
  }

  tokenHigh(partition: number): number {
    return this.view.getInt32(this.directoryAt + partition * DIRECTORY_ENTRY_BYTES + 4, true);
  }

  /** Past the last partition, it is the number of items. */
  openingItem(partition: number): number {
    if (partition === this.partitionCount) return this.itemCount;
    return this.view.getInt32(this.directoryAt + partition * DIRECTORY_ENTRY_BYTES + 8, true);
  }

  /** Where the key that begins an item ends. Flags follow it. */
  keyEnd(item: number): number {
    const at = this.itemStart(item);
    const size = readSize(this.view, at);
    return at + sizeWidth(size) + size;
  }

  keyStart(item: number): number {
    const at = this.itemStart(item);
    return at + sizeWidth(readSize(this.view, at));
  }

  /**
   * The partition with this key or, if there is none, the complement of the one that would follow it. Waiting for memory
   * is most of a point read. Tokens are spread evenly, so a guess tells at once what to fetch, where halving would not.
   */
  searchPartition({ high, low, key }: PartitionKey): number {
    const { partitionCount, firstHigh, lastHigh } = this;
    const share = Math.min(Math.max((high - firstHigh) / (lastHigh - firstHigh + 1), 0), 1);
    this.fetched = this.bytes[(share * this.offsetsAt) | 0] ^ this.itemStart((share * this.itemCount) | 0);
    let at = (share * (partitionCount - 1) + 0.5) | 0;
    while (at > 0 && this.tokenHigh(at - 1) >= high) at--;
    for (; at < partitionCount; at++) {
      const order =
        compareHalves(this.tokenHigh(at), this.tokenLow(at), high, low) || this.compareItem(this.openingItem(at), key);
      if (order === 0) return at;
      if (order > 0) break;
    }
    return ~at;
  }

  /** The first of the items from `start` up to `end` whose key is not below `key`. */
  searchEntry(start: number, end: number, key: Uint8Array): number {
    let first = start;
    for (let limit = end; first < limit; ) {
      const middle = (first + limit) >> 1;
      if (this.compareItem(middle, key) < 0) first = middle + 1;
      else limit = middle;
    }
    return first;
  }

  private compareItem(item: number, key: Uint8Array): number {
    const at = this.itemStart(item);
    const size = readSize(this.view, at);
    return compareBytes(this.bytes, at + sizeWidth(size), at + sizeWidth(size) + size, key, 0, key.length);
  }
}
