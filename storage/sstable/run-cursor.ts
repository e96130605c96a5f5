import { type Deletion, readDeletion } from '../rows/deletion.ts';
import { compareHalves, EVERY_ROW, type PartitionKey } from '../rows/keys.ts';
import { compareBytes, EMPTY_PAGE } from '../rows/output.ts';
import { BOUNDARY } from '../rows/row-format.ts';
import { RowReader } from '../rows/row-reader.ts';
import type { PartitionCursor } from '../scan/cursor.ts';
import { Block, CONTINUED, CONTINUES, COVERED, HAS_BOUNDARIES } from './block.ts';
import { BlockFetcher } from './block-fetcher.ts';
import type { Run } from './run.ts';
import { mayContain } from './token-filter.ts';

const PAST_ROWS = EVERY_ROW[0].end;
const NO_BLOCK = new Block(new Uint8Array(12));

/** Reads a run as one sequence: a partition may go on from block to block, and from one SSTable to the next. */
export class RunCursor implements PartitionCursor {
  bytes: Uint8Array = EMPTY_PAGE.bytes;
  view: DataView = EMPTY_PAGE.view;
  high = 0;
  low = 0;
  keyStart = 0;
  keyEnd = 0;
  present = false;
  head: RowReader | null = null;
  readonly boundaries = null;
  readonly entry = new RowReader();
  ended = true;
  covering: Deletion | null = null;

  private readonly fetcher: BlockFetcher;
  private sstableNumber = 0;
  private blockNumber = 0;
  private block = NO_BLOCK;
  /** The current partition within the block: its number, where its flags are, and its entries' items. */
  private partition = 0;
  private flagsAt = 0;
  private flags = 0;
  private firstItem = 0;
  private endItem = 0;
  private item = 0;
  private reversed = false;

  constructor(
    private readonly run: Run,
    fillsCache: boolean,
  ) {
    this.fetcher = new BlockFetcher(run, fillsCache);
  }

  get loading(): Promise<void> | null {
    return this.fetcher.loading;
  }

  /** An SSTable holds only durable writes, so every snapshot sees all of it. */
  begin(): void {}

  seekPartition(sought: PartitionKey, exact: boolean): boolean {
    const { high, low, key } = sought;
    this.present = false;
    const located = this.run.separators.locate(high, low, key, 0, key.length, null);
    const sstableNumber = Math.max(located, 0);
    const sstable = this.run.sstables[sstableNumber];
    const { lastToken } = sstable.reference;
    if (exact && (located < 0 || compareHalves(high, low, lastToken.high, lastToken.low) > 0)) return true;
    const index = this.fetcher.index(sstable);
    if (index === undefined) return false;
    if (exact && !mayContain(index.filter, high, low)) return true;
    const blockNumber = Math.max(index.separators.locate(high, low, key, 0, key.length, null), 0);
    if (!this.enterBlock(sstableNumber, blockNumber, 0)) return false;
    const partition = this.block.searchPartition(sought);
    if (partition >= 0) return this.openPartition(partition);
    return exact || this.openPartition(~partition);
  }

  nextPartition(): boolean {
    if (this.flags & CONTINUES && !this.enterBlockOf(PAST_ROWS)) return false;
    return this.openPartition(this.partition + 1);
  }

  seek(key: Uint8Array, reversed: boolean): boolean {
    const mayBeElsewhere = this.flags & (key.length === 0 ? CONTINUED : CONTINUED | CONTINUES);
    if (mayBeElsewhere && !this.enterBlockOf(key)) return false;
    const item = key.length === 0 ? this.firstItem : this.block.searchEntry(this.firstItem, this.endItem, key);
    this.reversed = reversed;
    this.covering = this.flags & (COVERED | HAS_BOUNDARIES) ? this.coveringBefore(item) : null;
    return this.openEntry(reversed ? item - 1 : item);
  }

  step(): boolean {
    if (this.entry.isBoundary) this.covering = this.entry.deletionBeside(!this.reversed);
    return this.openEntry(this.reversed ? this.item - 1 : this.item + 1);
  }

  private openEntry(item: number): boolean {
    if (item < this.firstItem || item >= this.endItem) return this.openEntryBeyondBlock();
    this.item = item;
    this.ended = false;
    this.entry.open(this.block, this.block.itemStart(item), this.block.itemStart(item + 1));
    return true;
  }

  private openEntryBeyondBlock(): boolean {
    if (!(this.flags & (this.reversed ? CONTINUED : CONTINUES))) {
      this.ended = true;
      return true;
    }
    if (!this.enterNeighbour(this.reversed ? -1 : 1)) return false;
    this.enterPartition(this.reversed ? this.block.partitionCount - 1 : 0);
    return this.openEntry(this.reversed ? this.endItem - 1 : this.firstItem);
  }

  /** `number` may be one past the block's last partition. */
  private openPartition(number: number): boolean {
    if (number === this.block.partitionCount) {
      const { sstables } = this.run;
      const isLast = this.sstableNumber === sstables.length - 1 && this.isLastBlock();
      if (isLast) this.present = false;
      return isLast || (this.enterNeighbour(1) && this.openPartition(0));
    }
    const { block } = this;
    this.enterPartition(number);
    this.present = true;
    this.bytes = block.bytes;
    this.view = block.view;
    this.high = block.tokenHigh(number);
    this.low = block.tokenLow(number);
    this.keyStart = block.keyStart(this.firstItem - 1);
    this.keyEnd = this.flagsAt;
    const headEnd = block.itemStart(this.firstItem);
    this.head = headEnd > this.flagsAt + 1 ? this.entry : null;
    this.head?.open(block, this.flagsAt + 1, headEnd);
    return true;
  }

  private enterPartition(number: number): void {
    const { block } = this;
    this.partition = number;
    this.firstItem = block.openingItem(number) + 1;
    this.endItem = block.openingItem(number + 1);
    this.flagsAt = block.keyEnd(this.firstItem - 1);
    this.flags = block.bytes[this.flagsAt];
  }

  /** Moves to the block where the current partition has, or would have, this row. */
  private enterBlockOf(row: Uint8Array): boolean {
    const { high, low, bytes, keyStart, keyEnd } = this;
    const sstableNumber = this.run.separators.locate(high, low, bytes, keyStart, keyEnd, row);
    const index = this.fetcher.index(this.run.sstables[sstableNumber]);
    if (index === undefined) return false;
    if (!this.enterBlock(sstableNumber, index.separators.locate(high, low, bytes, keyStart, keyEnd, row), 0))
      return false;
    // A partition that spans blocks is the last of its first block, and the first of the others.
    const { block } = this;
    const opening = block.openingItem(0);
    const isFirst =
      block.tokenHigh(0) === high &&
      block.tokenLow(0) === low &&
      compareBytes(block.bytes, block.keyStart(opening), block.keyEnd(opening), bytes, keyStart, keyEnd) === 0;
    this.enterPartition(isFirst ? 0 : block.partitionCount - 1);
    return true;
  }

  private isLastBlock(): boolean {
    return this.blockNumber === this.run.sstables[this.sstableNumber].blocks.length - 1;
  }

  private enterNeighbour(direction: number): boolean {
    const leavesSSTable = direction > 0 ? this.isLastBlock() : this.blockNumber === 0;
    if (!leavesSSTable) return this.enterBlock(this.sstableNumber, this.blockNumber + direction, direction);
    const index = this.fetcher.index(this.run.sstables[this.sstableNumber + direction]);
    if (index === undefined) return false;
    return this.enterBlock(this.sstableNumber + direction, direction > 0 ? 0 : index.blockCount - 1, direction);
  }

  private enterBlock(sstableNumber: number, blockNumber: number, direction: number): boolean {
    const block = this.fetcher.block(sstableNumber, blockNumber, direction);
    if (block === undefined) return false;
    this.sstableNumber = sstableNumber;
    this.blockNumber = blockNumber;
    this.block = block;
    return true;
  }

  private coveringBefore(item: number): Deletion | null {
    const { block, entry } = this;
    for (let before = item - 1; this.flags & HAS_BOUNDARIES && before >= this.firstItem; before--) {
      if (!(block.bytes[block.keyEnd(before)] & BOUNDARY)) continue;
      entry.open(block, block.itemStart(before), block.itemStart(before + 1));
      return entry.deletionBeside(true);
    }
    return this.flags & COVERED ? readDeletion(block.view, this.flagsAt + 1) : null;
  }
}
